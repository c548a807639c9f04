"""The changes that a designer makes to one process, and what they add to the library on the way."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import TypeAdapter

from engine.definition.design import Design
from engine.definition.editing.contexts import piece_track, with_context, with_own_settings, without_context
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
from engine.definition.paths import TOP, key_of, path_in
from engine.definition.pieces import expand
from engine.definition.spec.calculation import STARTED
from engine.definition.spec.declarations import declared
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.levels import all_states, level_at
from engine.definition.spec.library import ITEM_TYPES, GrowingLibrary, Level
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
    TrackSpec,
)
from engine.definition.spec.scenario import Step
from engine.definition.spec.settings import Settings, check_key
from engine.definition.targets import NEWER_WORDS
from engine.messages import say, say_number

PART_TYPES: dict[str, Any] = {"process": ProcessSpec, "track": TrackSpec} | {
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


@contextmanager
def as_edit_error(about: str | None = None) -> Iterator[None]:
    """For the ValueError with which something typed is refused."""
    try:
        yield
    except ValueError as error:
        raise EditError(str(error), about) from None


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

    @property
    def whole(self) -> ProcessSpec:
        """With its pieces put in."""
        return expand(self.before.key, self.spec, self.before.pieces).spec if self.before.pieces else self.spec

    def showing(self, place: Place) -> ProcessSpec:
        return self.whole if piece_track(self.spec, place.track) else self.spec

    def part(self, place: Place) -> Any:
        return part_at(self.showing(place), place)

    def states_in(self, level: str) -> Mapping[str, StateSpec]:
        """By their plain keys."""
        return siblings(self.showing(unnamed := new_state_in(level)), unnamed)

    def item_named(self, level: Level, name: str, renamed: Container[str] = ()) -> str:
        """The key of the library item that a typed name means, which is created if there is none.

        `renamed` are those that go by another name where it was typed.
        """
        items = self.library.frozen().items_at(level)
        key = key_named({key: item.label for key, item in items.items() if key not in renamed}, name)
        if key is None:
            key = unused_key(key_from_label(name, level.upper()), items, UNWISE_STATE_KEYS if level == "state" else ())
            is_a_key = name == key and "_" in key  # HR and CEO are names, and stay as they were typed.
            label = "" if is_a_key or name == label_from_key(key) else name
            self.library.put(level, key, ITEM_TYPES[level](label=label))
        return key

    def state_named(self, name: str, level: str = TOP) -> str:
        """The plain key of the level's state of this name, added if need be. The first one is the start."""
        key, known = self._named_among(new_state_in(level), name), self.states_in(level)
        if key not in known:
            self.put(Place("state", path_in(level, key)), {} if known else {"kind": "start"})
        return key

    def _named_among(self, unnamed: Place, name: str) -> str:
        level = unnamed.level
        parts = siblings(self.showing(unnamed), unnamed).items()
        labels = {key: part.label or self.library.label(level, key) for key, part in parts}
        return key_named(labels, name) or self.item_named(level, name, renamed=labels)

    def destination_named(self, name: str, suggested_kind: str | None = None, level: str = TOP) -> str:
        """A state that an option adds closes the request if it does so in every other process, or else as suggested."""
        known = self.states_in(level)
        key = self.state_named(name, level)
        kinds = list(self._kinds_of(key)) or [suggested_kind]
        # With outcomes in the library, how it closes is for those to say.
        is_bare = key not in known and not self.library.item("state", key).children
        if is_bare and len(kinds) == 1 and kinds[0] in CLOSING_KINDS:
            self.put(Place("state", path_in(level, key)), {"kind": kinds[0]})
        return key

    def group_named(self, name: str) -> str:
        key = key_named({key: group.label for key, group in self.spec.groups.items()}, name)
        if key is None:
            key = self.new_place(Place("group"), name).key
            self.put(Place("group", key), {"label": "" if name == label_from_key(key) else name})
        return key

    def new_place(self, unnamed: Place, name: str) -> Place:
        """Where a part that is being added under this name will stand."""
        taken = siblings(self.showing(unnamed), unnamed)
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
        spec = self.showing(place)
        if level_at(spec, place.track) is None or (place.section == "track" and part_at(spec, place) is None):
            raise EditError(say("This track has been deleted or renamed. Reload the page."))
        if place.outcome is not None and part_at(spec, place.parent) is None:
            raise EditError(say("This outcome’s state has been deleted. Undo that, or add the state again."))
        if place.section == "scenario":
            self.spec = with_part(self.spec, place, _STEPS.validate_python(settings["steps"]))
            return
        old, track = part_at(spec, place), piece_track(self.spec, place.track)
        if track and old is None and place.kind != "outcome":
            raise EditError(say("This track uses a shared piece. Add the state in the piece itself."))
        if old is None and place.own_key != self._spelling(place):
            raise EditError(say("This is spelled %(key)s now. Reload the page.", key=self._spelling(place)))
        if old is None and place.kind == "state" and len([*all_states(self.spec)]) >= MAX_STATES:
            raise EditError(say("A process has at most %(most)s states.", most=say_number(MAX_STATES)))
        most = MAX_EVERYWHERE if place.section == "everywhere" else MAX_OUTCOMES
        if old is None and place.kind == "outcome" and len(siblings(spec, place)) >= most:
            raise EditError(say("There can be at most %(most)s outcomes here.", most=say_number(most)))
        part = PART_TYPES[place.kind].model_validate({**settings, **({} if place.section else {"states": {}})})
        if old is not None:
            part = part.model_copy(update={name: getattr(old, name) for name in INNER_PARTS.get(place.kind, ())})
        if track:
            self.spec = with_context(self.spec, without_context(self.result(), track), place, part)
        else:
            self.spec = with_part(self.spec, place, part)
        self._enter_in_library(place, part)

    def _spelling(self, place: Place) -> str:
        in_library = self.library.spelling(place.level, place.own_key) if place.kind in ("state", "outcome") else None
        return in_library or KeyMap(siblings(self.spec, place)).respell(place.own_key)

    def _enter_in_library(self, place: Place, part: Settings) -> None:
        if isinstance(part, StateSpec):
            self.library.ensure("state", place.own_key)
        elif isinstance(part, OutcomeSpec):
            self.library.ensure("outcome", place.own_key)
            if place.outcome:
                self.library.link("state", key_of(place.key), place.outcome)
            for key in part.qualifiers:
                self.library.ensure("qualifier", key)

    def is_private(self, place: Place) -> bool:
        """Whether this one place is all that uses its library item."""
        if place.kind == "outcome":
            own, contexts = place.own_key, outcome_contexts(self.whole)
            places = (Place.of_outcome(state, key) for state, key, _ in contexts if key.endswith(own))
        else:
            places = (Place("state", path) for path, _ in all_states(self.whole))
        used_here_too = any(each.own_key == place.own_key and each != place for each in places)
        return not (used_here_too or piece_track(self.spec, place.track)) and not self._is_shared(
            place.level, place.own_key
        )

    def reword(self, place: Place, typed: Mapping[str, str]) -> dict[str, str]:
        """What a context must say to show the typed label and description. A private item is itself reworded."""
        level, key, context = place.level, self.library.ensure(place.level, place.own_key), self.part(place)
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
        is_respelled = fold(name) == fold(place.key) and name not in self.spec.scenarios
        renamed = place.named(name) if is_respelled else self.new_place(Place("scenario"), name)
        self.spec = with_key(self.spec, place, name)
        return renamed

    def change_key(self, place: Place, key: str) -> Place:
        level, old = place.level, place.own_key
        with as_edit_error("key"):
            check_key(key)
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
            self.library.link("state", key_of(place.key), key)
        return place.named(key)

    def remove(self, place: Place) -> None:
        """What names the part is left as it is, for the findings to show: dropping it could weaken an approval."""
        if not place.section or self.part(place) is None:
            raise EditError(say("This has been deleted already."))
        if not (track := piece_track(self.spec, place.track)):
            self.spec = with_part(self.spec, place, None)
        elif part_at(without_context(self.result(), track), place) is None:
            self.put_back(place)
        else:
            raise EditError(say("This comes from a shared piece, so it cannot be deleted here. Disable it instead."))

    def put_back(self, place: Place) -> None:
        """As its piece has it."""
        self.spec = with_own_settings(self.spec, self.spec, place, {})

    def move(self, place: Place, position: int) -> None:
        if piece_track(self.spec, place.track):
            raise EditError(say("The shared piece decides this order."))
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


def new_state_in(level: str) -> Place:
    return Place("state", path_in(level, ""))


def new_field_key(name: str, taken: Iterable[str]) -> str:
    """Also for a table's column."""
    return unused_key(key_from_label(name, "field").lower(), taken, _NOT_FOR_NEW_FIELDS)


def key_named(labels: Mapping[str, str], name: str) -> str | None:
    """The key of the part that is called this today. A key is no name: it outlasts a renaming, and nobody sees it."""
    wanted = _as_a_name(name)
    return next((key for key, label in labels.items() if _as_a_name(label or label_from_key(key)) == wanted), None)


def _as_a_name(text: str) -> list[str]:
    return fold(text).replace("_", " ").split()
