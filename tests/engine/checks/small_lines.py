"""Seeded processes with an approval line, and a plain search of them whose lines are longer than the real one's."""

import random
from itertools import permutations

from benchmarks.processes import document_of
from engine.definition.compile import compile_document
from engine.definition.keys import fold
from engine.run.history.events import Edited, Entered, Taken
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.lines import progress_with
from engine.run.request import NOBODY, with_values
from engine.scenarios.explore.lines.turns import InTurn
from tests.engine.checks.plain_search import PlainSearch
from tests.engine.checks.small_processes import Designer

LINES = (["managers"], ["managers"], ["manager", "field:owner"], ["field:signers"], ["field:owner", "user:chief"])


def small_line(seed):
    return compile_document(document_of("SMALL", **LineDesigner(random.Random(f"line{seed}")).process()))["SMALL"]


class LineDesigner(Designer):
    def __init__(self, chance):
        super().__init__(chance, "lines")
        self.line, self.signing, self.here = self.pick(LINES), self.pick(self.keys[:2]), None
        self.fields = ["flag"] if len(self.line) > 1 or "managers" not in self.line else self.fields
        self.named = [target.removeprefix("field:") for target in self.line if target.startswith("field:")]

    def test(self):
        if self.here == self.signing and self.chance.random() < 0.5:
            return "turn", self.pick([{"in": "group:G"}, {"in": "group:G"}, {"not_in": "group:G"}, {"empty": True}])
        if self.here and self.chance.random() < 0.1:
            return f"decider:{self.signing}", {"in": "group:G"}
        return super().test()

    def options(self):
        options = super().options()
        if self.here != self.signing:
            return [{"to": "previous"}] if self.chance.random() < 0.4 else options
        onward = {"to": "next_in_line", **self.pick([{}, {"otherwise": True}, {"when": self.when()}])}
        last = {"to": self.pick([*self.keys, "DONE"]), "otherwise": True}
        return self.pick([options, [onward], [onward, last], [onward, last], [*options, onward]])

    def outcome(self):
        outcome = super().outcome()
        return outcome | ({} if "after" in outcome or not self.named else self.maybe(edit=(0.2, self.named)))

    def state(self, key):
        self.here = key
        state = super().state(key) | ({"line": self.line} if key == self.signing else {})
        self.here = None
        return state

    def process(self):
        process = super().process()
        for key in self.named:
            process["fields"][key] = {
                "type": "person",
                "multiple": key == "signers",
                **self.maybe(required=(0.7, True)),
            }
        return process


class PlainLines(PlainSearch):
    def __init__(self, process, most_steps, longer=0):
        self.longer = longer
        super().__init__(process, most_steps)

    def surveyed(self, process):
        survey = super().surveyed(process)
        survey.lines.length += self.longer
        return survey

    def fillings(self, keys):
        world, length = self.world, self.survey.lines.length
        for key in self.survey.lines.fields:
            names = list(dict.fromkeys([*world.givable(key), *world.requesters]))
            orders = [list(order) for size in range(length) for order in permutations(names, size + 1)]
            self.values[key] = (*(orders if key == "signers" else names), None)
        return super().fillings(keys)

    def key_of(self, request, now):
        return *super().key_of(request, now), frozenset((key, each.passed) for key, each in request.lines.items())

    def moments(self, situation, events):
        lines, deciders, turn = dict(situation.request.lines), dict(situation.request.deciders), None
        lined = self.survey.lines.of
        for event, then, due in super().moments(situation, events):
            then.request, state = then.request.copy(), then.request.state
            then.request.lines, then.request.deciders = dict(lines), dict(deciders)
            if isinstance(event, Taken):
                turn, earlier = event.turn, deciders.get(state, NOBODY) if then.state.line else NOBODY
                deciders[state], then = earlier | event.deciders, InTurn(then, frozenset(filter(None, [turn])))
            elif isinstance(event, Edited) and event.actor:
                changed = with_values(then.request.data, event.changes)
                lines = {key: progress_with(then, key, changed) for key in lines}
            elif isinstance(event, Entered) and event.option == "next_in_line":
                lines[state] = LineProgress(lines.get(state, AFRESH).passed | {fold(turn)})
            elif (
                isinstance(event, Entered)
                and event.state in lined
                and (event.option not in (None, "previous") or not state)
            ):
                lines[event.state], deciders[event.state] = AFRESH, NOBODY
            yield event, then, due

    def is_excused(self, key):
        situation = self.situations[key]
        lines = (visit.state.line for visit in situation.running())
        return any(line and not any(line.people(situation, situation.request.data)) for line in lines)

    def is_through(self, arrow, event):
        events = [each for each, _, _ in arrow.moments]
        later = events[next(place for place, each in enumerate(events) if each is event) :]
        entered = next((each for each in later if isinstance(each, Entered)), None)
        return not (isinstance(event, Taken) and not event.ends and entered and entered.option == "next_in_line")
