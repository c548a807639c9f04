"""A fit in words."""

from collections.abc import Iterable

from engine.definition.compiled import Process
from engine.definition.words.parts import in_track_words
from engine.logs.fit import Deviation, Fit, Kind, Step
from engine.messages import list_of, say, say_count, say_number, sentences

KINDS: dict[Kind, str] = {
    "skipped": say("Skipped"),
    "repeated": say("Repeated"),
    "unknown": say("Unknown"),
    "out_of_order": say("Out of order"),
}


def step_words(process: Process, step: Step) -> str:
    state = process.states.get(step.state)
    return in_track_words(process, state.track, state.label) if state else step.activity


def _states(process: Process, keys: Iterable[str]) -> str:
    return list_of((say("“%(name)s”", name=step_words(process, Step(key))) for key in dict.fromkeys(keys)), most=4)


def deviation_words(process: Process, deviation: Deviation) -> str:
    kind, step = deviation.kind, step_words(process, deviation.after)
    names = {"step": step, "before": step_words(process, deviation.before)}
    if kind == "unknown" and not names["before"]:
        return say("The case began with “%(step)s”, which the design does not have.", step=step)
    if kind == "unknown":
        return say("“%(step)s”, which the design does not have, came after “%(before)s”.", **names)
    if deviation.skipped and not names["before"]:
        skipped = _states(process, deviation.skipped)
        return say("The case began with “%(step)s”, without %(skipped)s.", step=step, skipped=skipped)
    if not names["before"]:
        return say("The case began with “%(step)s”.", step=step)
    if deviation.skipped:
        skipped = _states(process, deviation.skipped)
        return say("“%(step)s” came after “%(before)s”, without %(skipped)s.", **names, skipped=skipped)
    if kind == "repeated" and deviation.before.state == deviation.after.state:
        return say("“%(step)s” was done twice in a row.", step=step)
    if kind == "repeated":
        return say("“%(step)s” was done again after “%(before)s”.", **names)
    return say("“%(step)s” came after “%(before)s”.", **names)


def fit_words(fit: Fit) -> str:
    fitting = say_count(
        "%(count)s of %(cases)s cases fits the design.",
        "%(count)s of %(cases)s cases fit the design.",
        fit.fitting,
        cases=say_number(fit.cases),
    )
    unfinished = say_count("%(count)s of those is unfinished.", "%(count)s of those are unfinished.", fit.unfinished)
    return sentences(fitting, unfinished if fit.unfinished else "")
