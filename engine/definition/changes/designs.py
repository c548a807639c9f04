"""What differs between two designs, part by part. Definitions are compared, and only then put into words."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple

from engine.definition.changes.settings import Comparer, Difference, content, reordering
from engine.definition.changes.words import value_words
from engine.definition.compiled import Outcome
from engine.definition.design import Design
from engine.definition.keys import KeyMap, label_from_key
from engine.definition.paths import key_of, path_in
from engine.definition.spec.declarations import declared
from engine.definition.spec.places import INNER_PARTS, SECTIONS, Place, part_at, places_in_levels, siblings
from engine.definition.spec.process import OutcomeSpec, QualifierSpec
from engine.definition.spec.settings import Settings
from engine.definition.words.parts import place_words, rule_words
from engine.definition.words.steps import step_words
from engine.messages import say

ChangeKind = Literal["added", "removed", "changed", "no longer offered", "offered again"]  # not a message
Effect = Literal["added", "removed", "changed"]
_KINDS: dict[ChangeKind, tuple[str, Effect]] = {  # not a message
    "added": (say("Added"), "added"),
    "removed": (say("Removed"), "removed"),
    "changed": (say("Changed"), "changed"),
    "no longer offered": (say("No longer offered"), "removed"),
    "offered again": (say("Offered again"), "added"),
}
# Intended findings have no places, so they are listed with the process.
_INNER = INNER_PARTS | {"process": tuple(SECTIONS.values())}
_SWITCHED_OFF = content(QualifierSpec(child_disabled=True))


class Change(NamedTuple):
    place: Place
    kind: ChangeKind
    subject: str
    differences: list[Difference]

    @property
    def details(self) -> list[str]:
        return [*map(str, self.differences)]

    @property
    def kind_words(self) -> str:
        return _KINDS[self.kind][0]

    @property
    def effect(self) -> Effect:
        return _KINDS[self.kind][1]


def changes(before: Design, after: Design) -> list[Change]:
    return [*_changes(before, after)]


def differs(before: Design, after: Design) -> bool:
    """Whether it runs or reads otherwise. Its text also changes with library items that do not reach it."""
    return before.digest != after.digest and any(_changes(before, after))


def losses(found: list[Change]) -> list[Change]:
    """Of these changes, the parts that are removed and the settings that lose something."""
    return [
        change if change.kind == "removed" else change._replace(differences=lost)
        for change in found
        if (lost := [each for each in change.differences if each.is_loss]) or change.kind == "removed"
    ]


def aspects(design: Design, place: Place, without: Container[str] = ()) -> dict[str, str]:
    """What a part sets, under headings. One that is not there has none."""
    part, process = _as_read(design, place), design.process
    if part is None:
        return {}
    if place.section == "rule":
        return {say("Rule"): rule_words(process, part)}
    if place.section == "scenario":
        return {say("Step %(number)s", number=n): step_words(process, step) for n, step in enumerate(part, 1)}
    model: type[Settings] = type(part)
    found = {
        setting.label: value_words(process, part, name)
        for name, setting in declared(model).items()
        if name not in without and name not in _INNER.get(place.kind, ()) and getattr(part, name) != setting.default
    }
    return {title: words for title, words in found.items() if words}


def part_lines(design: Design, place: Place, without: Container[str] = ()) -> list[str]:
    return [say("%(setting)s: %(value)s", setting=a, value=b) for a, b in aspects(design, place, without).items()]


def _as_read(design: Design, place: Place, other: Design | None = None) -> Any:
    """A part's settings, with what it inherits from the library filled in."""
    part = part_at(design.process.spec, place)
    if part is None or not hasattr(part, "label"):
        return part
    process = design.process
    if place.kind not in ("state", "outcome"):
        uses = {"uses": process.tracks[place.key].uses} if place.section == "track" else {}
        return part.model_copy(update={"label": part.label or label_from_key(key_of(place.key) or design.key), **uses})
    is_shared = place.section == "everywhere"
    compiled: Any = process.everywhere_in(place.track)[place.own_key] if is_shared else process.states[place.key]
    if place.outcome:
        compiled = compiled.outcomes[place.outcome]
    inherited = {"label": compiled.label, "description": compiled.description}
    if place.kind == "outcome":
        inherited["qualifiers"] = _qualifiers(part, compiled, _qualifier_keys(other, place) if other else None)
    if place.kind == "outcome" and place.track and not part.stays:  # Words find a state by its whole path.
        ways = zip(part.next, compiled.options, strict=True)
        inherited["next"] = tuple(spec.model_copy(update={"to": option.path}) for spec, option in ways)
    return part.model_copy(update=inherited)


def _qualifier_keys(design: Design, place: Place) -> set[str]:
    part = part_at(design.process.spec, place)
    return {*design.library.item("outcome", place.own_key).children, *(part.qualifiers if part else ())}


def _qualifiers(part: OutcomeSpec, outcome: Outcome, others: set[str] | None) -> KeyMap[QualifierSpec]:
    """One that the library has gained since the other design starts disabled, which changes nothing."""
    found: KeyMap[QualifierSpec] = KeyMap()
    for each in outcome.all_qualifiers:
        context = part.qualifiers.get(each.key) or QualifierSpec()
        if not (each.inherited and each.key not in (others or ()) and content(context) == _SWITCHED_OFF):
            found[each.key] = context.model_copy(update={"label": each.label, "description": each.description})
    return found


def _places(design: Design) -> Iterator[Place]:
    yield Place()
    yield from places_in_levels(design.process.spec)
    for section in (section for section in SECTIONS if section not in ("state", "everywhere", "rule")):
        yield from (Place(section, key) for key in siblings(design.process.spec, Place(section)))


def _changes(before: Design, after: Design) -> Iterator[Change]:
    for place in dict.fromkeys((*_places(after), *_places(before))):
        if change := change_at(before, after, place):
            yield change
    yield from _unmatched_rules(before, after, "removed")
    yield from _unmatched_rules(after, before, "added")


def _unmatched_rules(design: Design, other: Design, kind: ChangeKind) -> Iterator[Change]:
    """Rules have no keys, so they are known by what they say."""
    unmatched = Counter(map(content, other.process.spec.rules))
    for number, rule in enumerate(design.process.spec.rules, 1):
        unmatched[content(rule)] -= 1
        if unmatched[content(rule)] < 0:
            place = Place("rule", str(number))
            yield Change(place, kind, part_lines(design, place)[0], [])


def change_at(before: Design, after: Design, place: Place) -> Change | None:
    """The parts of a removed state or track go with it, and are no changes of their own."""
    old, new = _as_read(before, place, after), _as_read(after, place, before)
    if (old is None and new is None) or part_at(after.process.spec, place.parent) is None:
        return None
    differences = [] if old is None or new is None else [*_differences(before, after, place, old, new)]
    if old is not None and new is not None and not differences:
        return None
    subject = place_words((before if new is None else after).process, place)
    if place.outcome and place.key in before.process.states:
        shared = Place("everywhere", path_in(place.track, place.outcome))
        if (stand_in := _as_read(before if old is None else after, shared)) and _is_shared(before, after, shared):
            return _change_of_shared(before, after, Change(place, "changed", subject, differences), old, new, stand_in)
    if old is None:
        return Change(place, "added", subject, _described(after, place))
    if new is None:
        return Change(place, "removed", subject, _described(before, place) if place.section == "scenario" else [])
    return Change(place, "changed", subject, differences)


def _is_shared(before: Design, after: Design, place: Place) -> bool:
    return all((part := part_at(design.process.spec, place)) and not part.child_disabled for design in (before, after))


def _change_of_shared(before: Design, after: Design, change: Change, old: Any, new: Any, shared: Any) -> Change:
    """A state lists an `everywhere` outcome to switch it off or to replace it, and has that one where it does not."""
    was, now = old or shared, new or shared
    if was.child_disabled != now.child_disabled:
        return change._replace(kind="no longer offered" if now.child_disabled else "offered again")  # not a message
    if old and new:
        return change
    said = (
        say("It replaces the one that is offered everywhere")
        if new
        else say("The one that is offered everywhere replaces it")
    )
    differences = Comparer(before.process, after.process).settings(was, now)
    return change._replace(differences=[Difference(said, is_loss=not new), *differences])


def _described(design: Design, place: Place) -> list[Difference]:
    return [Difference(line) for line in part_lines(design, place, without=["label"])]


def _step_line(is_gone: bool, number: int, step: str) -> str:
    if is_gone:
        return say("Removed step %(number)s: %(step)s", number=number, step=step)
    return say("Added step %(number)s: %(step)s", number=number, step=step)


def _differences(before: Design, after: Design, place: Place, old: Any, new: Any) -> Iterator[Difference]:
    comparer, inner = Comparer(before.process, after.process), _INNER.get(place.kind, ())
    if not isinstance(new, Settings):
        yield from comparer.items(old, new, _step_line)
        return
    yield from comparer.settings(old, new, without=inner)
    for name in inner:
        was, now = ([*map(content, getattr(part, name))] for part in (old, new))
        yield from reordering(declared(type(new))[name].label, was, now)
