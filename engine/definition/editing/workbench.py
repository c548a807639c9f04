"""The changes that a designer makes to one process, and what they add to the library on the way."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from typing import Any

from pydantic import TypeAdapter

from engine.definition.design import Design
from engine.definition.editing.renaming import with_key_changed
from engine.definition.fields.date import TODAY
from engine.definition.keys import (
    RESERVED_FIELD_KEYS,
    UNWISE_STATE_KEYS,
    KeyMap,
    fold,
    key_from_label,
    label_from_key,
    unused_key,
)
from engine.definition.spec.calculation import STARTED
from engine.definition.spec.declarations import declared
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.library import ITEM_TYPES, GrowingLibrary, Level, Library
from engine.definition.spec.places import (
    INNER_PARTS,
    SECTIONS,
    Place,
    part_at,
    siblings,
    with_key,
    with_part,
    with_siblings,
)
from engine.definition.spec.process import (
    CLOSING_KINDS,
    MAX_EVERYWHERE,
    MAX_OUTCOMES,
    MAX_STATES,
    OutcomeSpec,
    ProcessSpec,
    StateSpec,
)
from engine.definition.spec.references import references
from engine.definition.spec.scenario import Step
from engine.definition.spec.settings import Settings, check_key
from engine.definition.targets import NEWER_WORDS
from engine.messages import say, say_number

PART_TYPES: dict[str, Any] = {"process": ProcessSpec} | {
    Place(word).kind: declared(ProcessSpec)[section].model for word, section in SECTIONS.items()
}
_STEPS = TypeAdapter(tuple[Step, ...])

# A field with one of the last two keys would change what that word means wherever it stands.
_NOT_FOR_NEW_FIELDS = RESERVED_FIELD_KEYS | NEWER_WORDS | {STARTED, TODAY}


class EditError(Exception):
    """A change that cannot be made. `about` is the input at fault, if one is."""

    def __init__(self, message: str, about: str | None = None) -> None:
        super().__init__(message)
        self.about = about


def settings_at(process: ProcessSpec, place: Place) -> dict[str, Any] | None:
    """A part's own settings as a file says them, or None if it is not there."""
    part = part_at(process, place)
    if place.section == "scenario" and part is not None:
        return {"steps": [step.plain() for step in part]}
    return None if part is None else part.plain(without={*INNER_PARTS.get(place.kind, ())})


class Workbench:
    def __init__(
        self,
        design: Design,
        is_shared: Callable[[Level, str], bool],
        is_published: Callable[[Level, str], bool],
        kinds_of: Callable[[str], Collection[str | None]],
    ) -> None:
        """`is_shared` says whether another process uses a library item, and `kinds_of` what a state is in those."""
        self.before = design
        self.spec = design.spec
        self.library = GrowingLibrary(design.library)
        self._is_shared = is_shared
        self._is_published = is_published
        self._kinds_of = kinds_of

    @classmethod
    def apart(cls, design: Design) -> "Workbench":
        """For changes that will not be saved, or that rename nothing."""
        return cls(design, lambda *_: True, lambda *_: True, lambda _: ())

    def result(self) -> Design:
        return Design(self.before.key, self.spec, self.library.frozen(), self.before.pieces)

    def item_named(self, level: Level, name: str, renamed: Container[str] = ()) -> str:
        """The key of the library item that a typed name means, which is created if there is none.

        `renamed` are those that go by another name where it was typed.
        """
        items = self.library.frozen().items_at(level)
        key = key_named({key: item.label for key, item in items.items() if key not in renamed}, name)
        if key is None:
            key = unused_key(key_from_label(name, level.upper()), items, UNWISE_STATE_KEYS if level == "state" else ())
            label = "" if name in (key, label_from_key(key)) else name
            self.library.put(level, key, ITEM_TYPES[level](label=label))
        return key

    def state_named(self, name: str) -> str:
        """The process's state of this name, added if need be. The first one is the start."""
        key = self._named_among(Place("state"), name)
        if key not in self.spec.states:
            self.put(Place("state", key), {} if self.spec.states else {"kind": "start"})
        return key

    def _named_among(self, unnamed: Place, name: str) -> str:
        level = unnamed.level
        labels = {
            key: part.label or self.library.label(level, key) for key, part in siblings(self.spec, unnamed).items()
        }
        return key_named(labels, name) or self.item_named(level, name, renamed=labels)

    def destination_named(self, name: str, suggested_kind: str | None = None) -> str:
        """A state that an option adds closes the request if it does so in every other process, or else as suggested."""
        known = self.spec.states
        key = self.state_named(name)
        kinds = list(self._kinds_of(key)) or [suggested_kind]
        # With outcomes in the library, how it closes is for those to say.
        is_bare = key not in known and not self.library.item("state", key).children
        if is_bare and len(kinds) == 1 and kinds[0] in CLOSING_KINDS:
            self.put(Place("state", key), {"kind": kinds[0]})
        return key

    def group_named(self, name: str) -> str:
        key = key_named({key: group.label for key, group in self.spec.groups.items()}, name)
        if key is None:
            key = self.new_place(Place("group"), name).key
            self.put(Place("group", key), {"label": "" if name == label_from_key(key) else name})
        return key

    def new_place(self, unnamed: Place, name: str) -> Place:
        """Where a part that is being added under this name will stand."""
        taken = siblings(self.spec, unnamed)
        match unnamed.kind:
            case "rule":
                key = str(len(taken) + 1)
            case "state" | "outcome":
                key = self._named_among(unnamed, name)
            case "person" | "scenario":
                key = name
            case "field":
                key = new_field_key(name, taken)
            case kind:
                key = unused_key(key_from_label(name, kind.upper()), taken)
        if KeyMap(taken).spelling(key) is not None:
            raise EditError(
                say("“%(name)s” is here already. Open that one, or choose another name.", name=name), "label"
            )
        return unnamed.named(key)

    def put(self, place: Place, settings: Mapping[str, Any]) -> None:
        """Set a part's own settings, adding the part if it is new. Raises ValidationError."""
        if place.outcome is not None and place.key not in self.spec.states:
            raise EditError(say("This outcome’s state has been deleted. Undo that, or add the state again."))
        if place.section == "scenario":
            self.spec = with_part(self.spec, place, _STEPS.validate_python(settings["steps"]))
            return
        old = part_at(self.spec, place)
        if old is None and place.own_key != self._spelling(place):
            raise EditError(say("This is spelled %(key)s now. Reload the page.", key=self._spelling(place)))
        if old is None and place.kind == "state" and len(self.spec.states) >= MAX_STATES:
            raise EditError(say("A process has at most %(most)s states.", most=say_number(MAX_STATES)))
        most = MAX_EVERYWHERE if place.section == "everywhere" else MAX_OUTCOMES
        if old is None and place.kind == "outcome" and len(siblings(self.spec, place)) >= most:
            raise EditError(say("There can be at most %(most)s outcomes here.", most=say_number(most)))
        part = PART_TYPES[place.kind].model_validate({**settings, **({} if place.section else {"states": {}})})
        if old is not None:
            part = part.model_copy(update={name: getattr(old, name) for name in INNER_PARTS.get(place.kind, ())})
        self.spec = with_part(self.spec, place, part)
        self._enter_in_library(place, part)

    def _spelling(self, place: Place) -> str:
        in_library = self.library.spelling(place.level, place.own_key) if place.kind in ("state", "outcome") else None
        return in_library or KeyMap(siblings(self.spec, place)).respell(place.own_key)

    def _enter_in_library(self, place: Place, part: Settings) -> None:
        if isinstance(part, StateSpec):
            self.library.ensure("state", place.key)
        elif isinstance(part, OutcomeSpec):
            self.library.ensure("outcome", place.own_key)
            if place.outcome:
                self.library.link("state", place.key, place.outcome)
            for key in part.qualifiers:
                self.library.ensure("qualifier", key)

    def is_private(self, place: Place) -> bool:
        """Whether this one place is all that uses its library item."""
        contexts = outcome_contexts(self.spec) if place.kind == "outcome" else ()
        used_here_too = any(
            key == place.own_key and Place.of_outcome(state, key) != place for state, key, _ in contexts
        )
        return not used_here_too and not self._is_shared(place.level, place.own_key)

    def reword(self, place: Place, typed: Mapping[str, str]) -> dict[str, str]:
        """What a context must say to show the typed label and description. A private item is itself reworded."""
        level, key, context = place.level, self.library.ensure(place.level, place.own_key), part_at(self.spec, place)
        item, says = self.library.item(level, key), {}
        inherited = {"label": self.library.label(level, key), "description": item.description}
        for name, text in typed.items():
            if text == getattr(context, name, None):
                says[name] = text
            elif text != inherited[name] and self.is_private(place):
                item = ITEM_TYPES[level].model_validate({**item.plain(), name: text})
                self.library.put(level, key, item)
            elif text != inherited[name]:
                says[name] = text
        return says

    def can_change_key(self, place: Place) -> bool:
        return self.is_private(place) and not self._is_published(place.level, place.own_key)

    def rename_scenario(self, place: Place, name: str) -> Place:
        renamed = self.new_place(Place("scenario"), name)
        self.spec = with_key(self.spec, place, name)
        return renamed

    def change_key(self, place: Place, key: str) -> Place:
        level, old = place.level, place.own_key
        try:
            check_key(key)
        except ValueError as error:
            raise EditError(str(error), "key") from None
        if not self.can_change_key(place):
            raise EditError(say("This key is fixed, because it is published or used elsewhere too."), "key")
        if self.library.spelling(level, key) or (level == "state" and fold(key) in UNWISE_STATE_KEYS):
            raise EditError(say("The key %(key)s is taken. Choose another.", key=key), "key")
        label = self.library.label(level, old)
        item = self.library.item(level, old).model_copy(update={"label": "" if label == label_from_key(key) else label})
        self.library.remove(level, old)
        self.library.put(level, key, item)
        self.spec = with_key_changed(self.spec, place, key)
        if place.outcome:
            self.library.link("state", place.key, key)
        return place.named(key)

    def adopt(self, source: ProcessSpec, library: Library, place: Place) -> None:
        """Take a state from another process, with the fields, groups, actions and activities that this one lacks.

        States that it leads to come along bare, but a closing one keeps its kind and endings.
        """
        self.library = GrowingLibrary(library)
        wanted, named = [place], list(references(source))
        theirs, ours = source.states[place.key], self.spec.states.get(place.key, StateSpec())
        # Where a process starts is its own affair.
        kind = theirs.kind if theirs.kind in CLOSING_KINDS else "start" if ours.kind == "start" else "normal"
        self.spec = with_part(self.spec, place, theirs.model_copy(update={"kind": kind}))
        for here in wanted:
            for target in (r.target for r in named if r.source[:2] == here[:2]):
                key = KeyMap(siblings(source, Place(target.section))).spelling(target.key)
                if key is None or KeyMap(siblings(self.spec, Place(target.section))).spelling(key):
                    continue
                part = part_at(source, Place(target.section, key))
                if isinstance(part, StateSpec):
                    endings = {name: OutcomeSpec(ends=o.ends) for name, o in part.outcomes.items() if not o.next}
                    closing = part.kind in CLOSING_KINDS
                    part = StateSpec(kind=part.kind, outcomes=endings) if closing else StateSpec()
                else:
                    wanted.append(Place(target.section, key))
                self.spec = with_part(self.spec, Place(target.section, key), part)

    def remove(self, place: Place) -> None:
        """What names the part is left as it is, for the findings to show: dropping it could weaken an approval."""
        if not place.section or part_at(self.spec, place) is None:
            raise EditError(say("This has been deleted already."))
        self.spec = with_part(self.spec, place, None)

    def move(self, place: Place, position: int) -> None:
        parts = siblings(self.spec, place) if place.section else {}
        if place.own_key not in parts:
            raise EditError(say("This has been deleted, so it cannot be moved."))
        keys = [key for key in parts if key != place.own_key]
        keys.insert(max(0, position), place.own_key)
        self.reorder(place, keys)

    def reorder(self, place: Place, keys: Sequence[str]) -> None:
        """Put these siblings of a place first, in this order."""
        parts = siblings(self.spec, place)
        self.spec = with_siblings(self.spec, place, {key: parts[key] for key in (*keys, *parts) if key in parts})


def new_field_key(name: str, taken: Iterable[str]) -> str:
    """Also for a table's column."""
    return unused_key(key_from_label(name, "field").lower(), taken, _NOT_FOR_NEW_FIELDS)


def key_named(labels: Mapping[str, str], name: str) -> str | None:
    """The key of the part that is called this today. A key is no name: it outlasts a renaming, and nobody sees it."""
    wanted = _as_a_name(name)
    return next((key for key, label in labels.items() if _as_a_name(label or label_from_key(key)) == wanted), None)


def _as_a_name(text: str) -> list[str]:
    return fold(text).replace("_", " ").split()
