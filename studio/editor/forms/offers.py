"""What the pickers of a process's forms offer."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal

from flask import url_for

from engine.definition.compiled import Action, Activity, State, Track
from engine.definition.design import Design
from engine.definition.fields import ANY_TEXT, Field
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, fold, fold_for_search, label_from_key
from engine.definition.matrix import Matrix
from engine.definition.paths import TOP, key_of, path_in, track_of
from engine.definition.spec.library import Level
from engine.definition.spec.places import Place
from engine.definition.spec.when import ALL_TRACKS
from engine.definition.targets import TARGET_KINDS, Anyone, Nobody, Target
from engine.definition.time.calendar import timezones
from engine.definition.time.public_holidays import places
from engine.definition.words.parts import TRACK_STATUS_WORDS, in_track_words, path_words, target_words
from engine.messages import joined, say, sentence_case, worded
from engine.operations.designs.processes import list_processes
from engine.scenarios.playing.cast import cast_of
from studio.context import actor, site
from studio.inputs.picker import NEW, Offer

SHOWN_AT_ONCE = 100
CHOICES = "choices:"  # before a field's key, as a source
_SHORT_LIST, _REPEATS = 12, 3
_ENDING, _GROUP, _LIBRARY = say("ending"), say("group"), say("library")
_NOBODY = Offer(str(Nobody()), say("Nobody: it is only a shared piece"))
_BESIDE_FIELDS = Offer("note", say("A note")), Offer("qualifier", say("A qualifier"))


class Offers:
    """States to lead to are those of one `level`, and the tracks that can be tested are those of the `holder`."""

    def __init__(self, design: Design, level: str = TOP, holder: str = "") -> None:
        self.design, self.process, self.level, self.holder = design, design.process, level, holder
        self._others: dict[tuple[str, str], Offers] = {(level, holder): self}
        self._made: dict[str, dict[str, Offer]] = {}
        self._asked: Counter[str] = Counter()

    def at(self, place: Place) -> "Offers":
        state = self.process.states.get(place.key) if place.outcome is not None else None
        where = (place.track, state.key if state and state.tracks else "")
        if where not in self._others:
            self._others[where] = Offers(self.design, *where)
        return self._others[where]

    def of(self, source: str) -> dict[str, Offer]:
        """By folded value, so that a reference in another spelling finds its offer."""
        if source not in self._made:
            offers = SOURCES[source](self) if source in SOURCES else self._choices(source.removeprefix(CHOICES))
            self._made[source] = {fold(offer.value): offer for offer in offers}
        return self._made[source]

    def at_once(self, source: str) -> int:
        """How many go with the picker that asks. A long list is sent with the first few, and the others search it."""
        self._asked[source] += 1
        is_repeated = self._asked[source] > _REPEATS and len(self.of(source)) > _SHORT_LIST
        return 0 if is_repeated else SHOWN_AT_ONCE

    def url(self, source: str) -> str:
        return url_for(
            "editor.offers", key=self.design.key, source=source, level=self.level or None, holder=self.holder or None
        )

    def _choices(self, key: str) -> Iterator[Offer]:
        return (Offer(choice, choice) for choice in self.process.fields.get(key, ANY_TEXT).choices)

    def matching(self, source: str, text: str) -> list[Offer]:
        wanted = fold_for_search(text.strip())
        found = [
            offer
            for offer in self.of(source).values()
            if any(wanted in fold_for_search(text) for text in (worded(offer.label), offer.value.removeprefix(NEW)))
        ]
        return sorted(found, key=lambda offer: fold_for_search(worded(offer.label)) != wanted)[:SHOWN_AT_ONCE]

    def _in_track(self, path: str, label: str) -> str:
        return in_track_words(self.process, track_of(path), label)

    def parts(self, parts: Mapping[str, State | Track | Action | Activity]) -> Iterator[Offer]:
        return (Offer(path, self._in_track(path, part.label)) for path, part in parts.items())

    def paths(self, only_endings: bool = False, level: str | None = None) -> Iterator[Offer]:
        """Those of one `level` go by their plain keys."""
        for path, state in self.process.states.items():
            if level in (None, state.track):
                key, label = (path, self._in_track(path, state.label)) if level is None else (key_of(path), state.label)
                yield Offer(key, label)
                for name, outcome in state.outcomes.items():
                    if outcome.ends or not only_endings:
                        yield Offer(f"{key}.{name}", f"{label} › {outcome.label}", _ENDING if outcome.ends else "")

    def destinations(self, anywhere: bool = False) -> Iterator[Offer]:
        yield from self.paths(only_endings=True, level=None if anywhere else self.level)
        yield Offer(PREVIOUS, path_words(self.process, PREVIOUS))
        if self.process.has_lines and not self.process.states.spelling(path_in(self.level, NEXT_IN_LINE)):
            yield Offer(NEXT_IN_LINE, say("Next in line"))
        yield from self.states_to_add()

    def from_library(self, level: Level, unless: Iterable[str] = ()) -> Iterator[Offer]:
        taken = set(unless)
        for key, item in self.design.library.items_at(level).items():
            if key not in taken:
                yield Offer(key, item.label or label_from_key(key), _LIBRARY)

    def state_names(self) -> Iterator[Offer]:
        own = (key_of(path) for path, state in self.process.states.items() if state.track == self.level)
        return self.from_library("state", unless=own)

    def states_to_add(self) -> Iterator[Offer]:
        """Choosing one is the same as typing its name."""
        return (offer._replace(value=NEW + offer.label) for offer in self.state_names())

    def outcomes(self) -> Iterator[Offer]:
        shared = (self.process.everywhere_in(level) for level in (TOP, *self.process.tracks))
        for outcomes in (*shared, *(state.outcomes for state in self.process.states.values())):
            yield from (Offer(each.name, self._in_track(each.name, each.label)) for each in outcomes.values())

    def pieces(self) -> Iterator[Offer]:
        """With those in use, which may have been archived since."""
        others = (each for each in list_processes(site(), actor()) if each.key != self.design.key)
        yield from (Offer(each.key, each.label) for each in others if each.latest_version)
        yield from (Offer(key, spec.label or label_from_key(key)) for key, spec in self.process.pieces.items())

    def qualifiers(self) -> Iterator[Offer]:
        return (offer._replace(group="") for offer in self.from_library("qualifier"))

    def targets(self, wanted: Callable[[Target], bool] = bool, for_email: bool = False) -> Iterator[Offer]:
        process = self.process
        for target in (target for kind in TARGET_KINDS.values() for target in kind.offered(process)):
            if wanted(target) and not target.misfit(process, "", for_email):
                label = sentence_case(target_words(process, target))
                yield Offer(str(target), label, _GROUP if target.group else "", about=target.refers_to)

    def fields(self, wanted: Callable[[Field], bool] = lambda _: True) -> Iterator[Offer]:
        return (Offer(key, field.label) for key, field in self.process.fields.items() if wanted(field))

    def subjects(self) -> Iterator[Offer]:
        """A field that has a target's word for its key keeps it."""
        tracks = getattr(self.process.states.get(self.holder), "tracks", ())
        if tracks and not self.process.fields.spelling(ALL_TRACKS):
            yield Offer(ALL_TRACKS, say("The tracks"))
        yield from (Offer(f"track:{key_of(each.key)}", say("Track %(label)s", label=each.label)) for each in tracks)
        yield from self.fields()
        yield from self.targets(lambda target: target != Anyone() and not self.process.fields.spelling(str(target)))

    def group_fields(self) -> Iterator[Offer]:
        for matrix in (Matrix(self.process, key) for key in self.process.per):
            for key, field in matrix.fields.items():
                yield Offer(f"{matrix.key}.{key}", joined(" › ", (matrix.label, field.label)))


SOURCES: dict[str, Callable[[Offers], Iterable[Offer]]] = {
    "states": lambda offers: offers.parts(offers.process.states),
    "tracks": lambda offers: offers.parts(offers.process.tracks),
    "track_statuses": lambda _: (Offer(*entry) for entry in TRACK_STATUS_WORDS.items()),
    "pieces": Offers.pieces,
    "destinations_anywhere": lambda offers: offers.destinations(anywhere=True),
    "sources": lambda offers: (*offers.parts(offers.process.states), *offers.states_to_add()),
    "paths": Offers.paths,
    "destinations": Offers.destinations,
    "outcomes": Offers.outcomes,
    "qualifiers": Offers.qualifiers,
    "targets": Offers.targets,
    "recipients": lambda offers: offers.targets(for_email=True),
    "in_line": lambda offers: offers.targets(lambda target: target.stands_in_line),
    "starters": lambda offers: (*offers.targets(lambda target: target.is_of_site), _NOBODY),
    "fields": Offers.fields,
    "subjects": Offers.subjects,
    "requirements": lambda offers: (*_BESIDE_FIELDS, *offers.fields()),
    "groups": lambda offers: (Offer(*entry) for entry in offers.process.groups.items()),
    "group_fields": Offers.group_fields,
    "single_choices": lambda offers: offers.fields(lambda field: field.is_single_choice),
    "numbers": lambda offers: offers.fields(lambda field: field.holds is Decimal),
    "people_fields": lambda offers: offers.fields(lambda field: field.names_people),
    "dates": lambda offers: offers.fields(lambda field: field.holds is date),
    "actions": lambda offers: offers.parts(offers.process.actions),
    "activities": lambda offers: offers.parts(offers.process.activities),
    "test_people": lambda offers: (Offer(name, name) for name in cast_of(offers.process)),
    "timezone": lambda _: (Offer(name, name.replace("_", " ")) for name in sorted(timezones())),
    "country": lambda _: (Offer(*entry) for entry in places().items()),
    "state_names": Offers.state_names,
    "outcome_names": lambda offers: offers.from_library("outcome"),
}
# These also offer the site's users, who are too many to send with a form.
TARGET_SOURCES = ("targets", "recipients", "starters", "in_line")
