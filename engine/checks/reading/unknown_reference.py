"""Something names a part that does not exist."""

from collections.abc import Iterator, Mapping

from engine.checks.finding import Finding
from engine.definition.compiled import Process
from engine.definition.form.problems import unknown_columns
from engine.definition.keys import fold
from engine.definition.spec.places import SECTIONS, Place, siblings
from engine.definition.spec.references import Reference, references
from engine.definition.spec.settings import nearest
from engine.definition.words.parts import place_words, state_label
from engine.messages import say, say_count, sentences

# Looking for a near name walks every name, so only the first few findings get one.
MAX_HINTS = 5


def findings(process: Process) -> Iterator[Finding]:
    """One finding for each missing part, however many places name it."""
    missing: dict[tuple[str, ...], list[Reference]] = {}
    for reference in references(process.spec):
        # The test of a missing track is a bad setting.
        if reference.target.section != "track" and (gap := _gap(process, reference)):
            alike = missing.setdefault((gap.section, fold(gap.key), fold(gap.outcome or "")), [])
            alike.append(reference._replace(target=gap))
    for number, alike in enumerate(missing.values()):
        source, gap = alike[0]
        owner = process.label if gap.outcome is None else state_label(process, gap.key)
        close = nearest(gap.own_key, _known(process, gap)) if number < MAX_HINTS else None
        meant, others = close and place_words(process, gap.named(close)), len({each.source for each in alike}) - 1
        yield _finding(process, source, str(gap), _missing_words(process, gap), owner, meant, others)
    first = {(table.key, fold(name)): (field, table, name) for field, table, name in [*unknown_columns(process)][::-1]}
    for number, (field, table, name) in enumerate(reversed(first.values())):
        close = nearest(name, table.columns) if number < MAX_HINTS else None
        part, meant = say("the column with the key %(key)s", key=name), close and table.columns[close].label
        yield _finding(process, Place("field", field.key), f"field:{table.key}.{name}", part, table.label, meant)


def _finding(
    process: Process, source: Place, about: str, part: str, owner: str, meant: str | None, others: int = 0
) -> Finding:
    here = place_words(process, source)
    message = say("%(place)s names %(part)s, which %(owner)s does not have.", place=here, part=part, owner=owner)
    too = say_count("It is named in %(count)s other place too.", "It is named in %(count)s other places too.", others)
    fix = sentences(say("Add it, or choose another."), meant and say("Did you mean %(name)s?", name=meant))
    return Finding("unknown_reference", "error", source, sentences(message, too if others else ""), fix, about=(about,))


def _missing_words(process: Process, gap: Place) -> str:
    """A key was made from a part's first name. The library keeps the last, but only of states and outcomes."""
    key, label = gap.own_key, process.library.label(gap.level, gap.own_key)
    return {
        "state": say("the state “%(name)s”", name=label),
        "outcome": say("the outcome “%(name)s”", name=label),
        "field": say("the field with the key %(key)s", key=key),
        "group": say("the group with the key %(key)s", key=key),
        "action": say("the action with the key %(key)s", key=key),
        "activity": say("the activity with the key %(key)s", key=key),
    }[gap.kind]


def _known(process: Process, place: Place) -> Mapping[str, object]:
    if place.outcome is not None:
        return process.states[place.key].outcomes
    return siblings(process.spec, place)


def _gap(process: Process, reference: Reference) -> Place | None:
    target = reference.target
    key = getattr(process, SECTIONS[target.section]).spelling(target.key)
    if key is None:
        return Place(target.section, target.key)
    if target.outcome is None or process.states[key].outcomes.find(target.outcome):
        return None
    if reference.source.section == "rule":
        exists = process.everywhere_in(process.states[key].track).find(target.outcome) is not None
    else:  # An inherited outcome exists without being configured. That it cannot be preset is another finding.
        exists = fold(target.outcome) in map(fold, process.library.item("state", key).children)
    return None if exists else target._replace(key=key)
