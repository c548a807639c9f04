"""Everywhere that a request could be after some steps of a log, people and conditions on data aside.

Each track keeps a set of its own, so tracks add up and do not multiply.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, product
from typing import Literal, NamedTuple

from engine.definition.compiled import Option, Outcome, Process, State
from engine.definition.conditions import Condition, Tracks
from engine.definition.paths import TOP
from engine.logs.matching import Matches, outcome_place
from engine.run.moving.conditions import statuses_pass

_MOST_STATUSES_TRIED = 4_096
_MOST_SEARCHED = 2_000


class Spot(NamedTuple):
    """One level's visit."""

    state: str
    status: str = "open"
    logged: Literal["", "done", "moved"] = ""  # whether the log has had this visit's event
    tracks: tuple[frozenset["Spot"], ...] = ()
    rested_in: str = ""  # only where some option is `previous`
    sent_from: tuple[tuple[str, str], ...] = ()


Spots = frozenset[Spot]
NOWHERE: Spots = frozenset()
_SKIPPED = Spot("", "skipped")


class Runs:
    """A visit is passed by its state's event, or where the log has none for that state by its outcome's."""

    def __init__(self, process: Process, matches: Matches) -> None:
        self._process, self._unlogged = process, matches.unlogged
        alone = [places for places in matches.places.values() if all(place in process.states for place in places)]
        self._logged = frozenset[str]().union(*alone)
        self._owners = {
            outcome_place(state, outcome): state
            for state in reversed(process.states.values())
            for outcome in state.while_open.values()
        }
        # "Rejected" may name a state and the outcomes that lead to it. Where their states are logged, it is the state.
        self.places = {name: self._likelier(places) for name, places in matches.places.items()}
        self._logged = self._logged.union(*(p for p in self.places.values() if p <= process.states.keys()))
        self._matched = frozenset[str]().union(*self.places.values())
        self._remembering = {state.track for state in process.states.values() if state.uses_previous}
        self.after, self.skipping, self.jump = cache(self._after), cache(self._skipping), cache(self._jump)
        self._settled, self._arrival = cache(self._settle), cache(self._arrive)
        self.start = self._all_settled(map(self._arrival, process.starts))

    def _likelier(self, places: frozenset[str]) -> frozenset[str]:
        if places.isdisjoint(self._process.states):
            return places
        own = (place for place in places if place in self._owners and not place.startswith("everywhere:"))
        return places.difference(place for place in own if self._owners[place].key in self._logged)

    def state_of(self, place: str) -> State:
        return self._process.states.get(place) or self._owners[place]

    def is_closed(self, spots: Spots) -> bool:
        return any(self._status(spot) != "open" for spot in spots)

    def _status(self, spot: Spot) -> str:
        """Where the log records a closing state, that has not been reached before its event."""
        is_awaited = not spot.logged and spot.state in self._logged
        return "open" if is_awaited and self._process.states[spot.state].status_on_arrival != "open" else spot.status

    def _after(self, spots: Spots, places: frozenset[str], moved: bool = False) -> tuple[Spots, str]:
        """With the place that the event was taken for."""
        found = [pair for spot in spots for pair in self._on_event(spot, places, moved)]
        return self._all_settled(spot for spot, _ in found), min((place for _, place in found), default="")

    def _on_event(self, spot: Spot, places: frozenset[str], moved: bool) -> Iterator[tuple[Spot, str]]:
        if spot == _SKIPPED:
            return
        state = self._process.states[spot.state]
        if state.key in places and not spot.logged:
            yield spot._replace(logged="moved" if moved else "done"), state.key
        for outcome in self._offered(spot, state):
            if (place := outcome_place(state, outcome)) in places:
                if outcome.stays:
                    yield spot, place
                elif spot.logged or state.key not in self._logged or outcome.everywhere or outcome.after is not None:
                    yield from ((each, place) for each in self._taking(spot, state, outcome))
        for number, track in enumerate(spot.tracks):
            inner, place = self.after(track, places, moved)
            if inner:
                yield _with_track(spot, number, inner), place

    def _offered(self, spot: Spot, state: State) -> Iterable[Outcome]:
        if spot.status == "open":
            return state.while_open.values()
        return () if state.track else state.once_closed.values()

    def _all_settled(self, spots: Iterable[Spot]) -> Spots:
        return NOWHERE.union(*map(self._settled, spots))

    def _settle(self, spot: Spot) -> Spots:
        """With all that it can become without an event."""
        found, pending = {spot}, [spot]
        while pending:
            fresh = set(self._silently(pending.pop())) - found
            found |= fresh
            pending += fresh
        return frozenset(found)

    def _silently(self, spot: Spot) -> Iterator[Spot]:
        state = self._process.states[spot.state]
        if spot.logged == "moved":
            level = (each for each in self._process.states.values() if each.track == state.track and not each.disabled)
            yield from (self._entering(spot, each.key, state.key) for each in level)
            return
        if state.line and spot.logged and spot.status == "open":  # A change of data can give someone else the turn.
            yield spot._replace(logged="")
        for outcome in self._offered(spot, state):
            if not outcome.stays:
                taken = self._taking(spot, state, outcome)
                yield from (each for each in taken if self._needs_no_event(spot, state, outcome, each))

    def _needs_no_event(self, spot: Spot, state: State, outcome: Outcome, then: Spot) -> bool:
        is_logged = state.key in self._logged and state.key not in self._unlogged
        if outcome_place(state, outcome) in self._matched and not (is_logged or spot.logged):
            return False
        if outcome.is_instant:
            return True
        has_people = any(each.awaited and each.actions for each in state.while_open.values())
        if outcome.everywhere or (has_people and not outcome.actions):
            # A withdrawal or a timeout is believed only where the log shows its effect, or every case would close.
            if then.state in self._logged and not outcome.ends:
                return bool(spot.logged) or outcome.everywhere or not is_logged
            return bool(spot.logged) and (then.status == "open" or bool(state.track))
        return bool(spot.logged) or state.key in self._unlogged or not (is_logged or outcome.actions)

    def _taking(self, spot: Spot, state: State, outcome: Outcome, forced: bool = False) -> Iterator[Spot]:
        if not (forced or self._may_hold(outcome.when, spot, state)):
            return
        if outcome.ends:
            yield spot._replace(status=outcome.ends, tracks=())
        # An instant outcome is mostly taken on arrival, and after a rest where it has a condition to wait for.
        rests = [spot.rested_in] * outcome.is_instant + [state.key] * (not outcome.is_instant or _can_wait(outcome))
        for option in outcome.options:
            if option.leads_to == "enabled" and (forced or self._may_hold(option.when, spot, state)):
                for rested_in in rests:
                    yield from self._following(spot, option, rested_in)

    def _following(self, spot: Spot, option: Option, rested_in: str) -> Iterator[Spot]:
        if key := option.state or dict(spot.sent_from).get(spot.state):
            ending = self._process.states[key].ending(option.preset)
            arrived = self._entering(spot, key, rested_in, came_back=option.state is None)
            yield arrived._replace(status=ending.ends, tracks=()) if ending and ending.ends else arrived

    def _entering(self, spot: Spot, key: str, rested_in: str, came_back: bool = False) -> Spot:
        state, sent_from = self._process.states[key], spot.sent_from
        if state.uses_previous and not came_back and rested_in not in ("", key):
            sent_from = tuple(sorted({**dict(sent_from), key: rested_in}.items()))
        rested_in = rested_in if state.track in self._remembering else ""
        return self._arrival(key)._replace(rested_in=rested_in, sent_from=sent_from)

    def _arrive(self, key: str) -> Spot:
        state, tracks = self._process.states[key], []
        for track in state.tracks:
            begun = self._settled(self._arrival(track.start.key)) if track.start and not track.disabled else NOWHERE
            tracks.append(begun | {_SKIPPED} if track.when or not begun else begun)
        return Spot(key, state.status_on_arrival, "", tuple(tracks))

    def _may_hold(self, condition: Condition, spot: Spot, state: State) -> bool:
        if not (condition and spot.tracks):
            return True
        paths = [track.key for track in state.tracks]
        possible = [sorted({self._status(each) for each in track}) for track in spot.tracks]
        clauses = [
            [(test, test.subject.paths) for test in clause if isinstance(test.subject, Tracks) and not test.fault]
            for clause in condition
        ]
        # Many tracks that may each have been skipped give too many combinations, so the uniform ones come first.
        uniform = ([status if status in each else each[-1] for each in possible] for status in ("complete", "denied"))
        for statuses in chain(uniform, islice(product(*possible), _MOST_STATUSES_TRIED)):
            of = dict(zip(paths, statuses, strict=True))
            if any(all(statuses_pass(test, [of[each] for each in read]) for test, read in tests) for tests in clauses):
                return True
        return False

    def _skipping(self, spots: Spots, places: frozenset[str], moved: bool) -> tuple[Spots, str, tuple[str, ...]]:
        """Like `after`, with the fewest states that had to be passed without their events."""
        frontier, seen = dict.fromkeys(sorted(spots - {_SKIPPED}, key=_order), tuple[str, ...]()), set(spots)
        while frontier and len(seen) < _MOST_SEARCHED:
            for spot, skipped in frontier.items():
                found, place = self.after(frozenset([spot]), places, moved)
                if found:
                    return found, place, skipped
                for number, track in enumerate(spot.tracks):
                    inner, place, more = self.skipping(track, places, moved)
                    if inner:
                        return self._settled(_with_track(spot, number, inner)), place, skipped + more
            following: dict[Spot, tuple[str, ...]] = {}
            for spot, skipped in frontier.items():
                for each in sorted(self._all_settled(self._forcing(spot)) - seen, key=_order):
                    following.setdefault(each, (*skipped, *self._passed_over(spot)))
            seen.update(frontier := following)
        return NOWHERE, "", ()

    def _forcing(self, spot: Spot) -> Iterator[Spot]:
        state = self._process.states[spot.state]
        for outcome in self._offered(spot, state):
            if not (outcome.stays or outcome.everywhere):
                yield from self._taking(spot, state, outcome, forced=True)

    def _passed_over(self, spot: Spot) -> Iterator[str]:
        # That a track might have been refused does not let its holder go on.
        running = [track for track in spot.tracks if {"complete", "skipped"}.isdisjoint(map(self._status, track))]
        for track in running:
            yield from self._passed_over(min(track, key=lambda each: (self._status(each) != "open", _order(each))))
        if not (running or spot.logged):
            yield spot.state

    def _jump(self, spots: Spots, place: str, moved: bool) -> Spots:
        """As if the request had been put there. Other tracks stay where they are."""
        put = self._put(spots, self.state_of(place), TOP)
        return self.after(put, frozenset([place]), moved)[0] or put

    def _put(self, spots: Spots, target: State, level: str) -> Spots:
        before = min(spots - {_SKIPPED}, key=lambda spot: (not spot.logged, _order(spot)), default=Spot(""))
        if target.track == level:
            return frozenset([self._entering(before, target.key, before.state)])
        track = self._process.tracks[target.track]
        while (holder := self._process.states[track.holder]).track != level:
            track = self._process.tracks[holder.track]
        number = holder.tracks.index(track)
        holders = [spot for spot in spots if spot.state == holder.key and spot.tracks] or [self._arrival(holder.key)]
        return frozenset(_with_track(h, number, self._put(h.tracks[number], target, track.key)) for h in holders)


def _can_wait(outcome: Outcome) -> bool:
    return bool(outcome.when) or any(option.when for option in outcome.options)


def _with_track(spot: Spot, number: int, track: Spots) -> Spot:
    return spot._replace(tracks=(*spot.tracks[:number], track, *spot.tracks[number + 1 :]))


def _order(spot: Spot) -> tuple[object, ...]:
    """Sets have no order, and a report must not depend on chance. Visits that still lack their event come first."""
    inner = tuple(tuple(sorted(map(_order, track))) for track in spot.tracks)
    return spot.logged, spot.state, spot.status, spot.rested_in, spot.sent_from, inner
