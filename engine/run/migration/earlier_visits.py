"""What a history says of who decided each state, and of where `previous` leads."""

from collections.abc import Iterable
from datetime import datetime

from engine.definition.keys import PREVIOUS
from engine.definition.paths import TOP, track_of
from engine.run.history import events as ev
from engine.run.request import NOBODY

_COMMANDS = (ev.Voted, ev.Stayed, ev.Moved, ev.Migrated, ev.HandedOver, ev.Commented, ev.Edited, ev.StakeholdersChanged)


class EarlierVisits:
    """By state: who last decided it, and from where its level was last sent to it."""

    def __init__(self, history: Iterable[ev.Event]) -> None:
        self.deciders: dict[str, frozenset[str]] = {}
        self.sent_from: dict[str, str] = {}
        # By level.
        self._state: dict[str, str] = {}
        self._rested_in: dict[str, str] = {}
        self._leaving = {TOP}  # A track that is entered and not among these begins a new round.
        self._carried: dict[str, str] = {}  # the counterparts that a migration may be about to enter
        at: datetime | None = None
        for event in history:
            if event.at != at or (isinstance(event, _COMMANDS) and event.actor is not None):
                self._rested_in = dict(self._state)
                self._carried = self._carried if event.at == at and isinstance(event, ev.Moved) else {}
            at = event.at
            self._follow(event)

    def _follow(self, event: ev.Event) -> None:
        level, state = event.track, self._state.get(event.track, "")
        match event:
            case ev.Migrated():
                self._rename(event)
            case ev.Moved() if level in self._carried and (event.state == state or track_of(state) != level):
                # To the state's own counterpart, which is neither a decision nor being sent.
                self._leaving.add(level)
            case ev.Taken() | ev.Moved() | ev.TurnChanged() | ev.Stopped():
                self._carried.pop(level, None)
                if not isinstance(event, ev.TurnChanged):
                    self.deciders[state] = event.deciders if isinstance(event, ev.Taken) else NOBODY
                if not (isinstance(event, ev.Stopped) or (isinstance(event, ev.Taken) and event.ends and level)):
                    self._leaving.add(level)
            case ev.TrackSkipped():
                self._forget_round(level)
            case ev.Entered():
                self._enter(event)

    def _rename(self, event: ev.Migrated) -> None:
        renamed, back = event.states, {**event.states, **event.previous}
        self._state = {level: renamed.get(key, key) for level, key in self._state.items()}
        self._rested_in, self._carried = dict(self._state), dict(self._state)
        self.deciders = {renamed.get(key, key): people for key, people in self.deciders.items()}
        self.sent_from = {renamed.get(key, key): back.get(sender, sender) for key, sender in self.sent_from.items()}

    def _enter(self, event: ev.Entered) -> None:
        level = event.track
        is_wrapped = any(key == event.state and was_in != level for was_in, key in self._carried.items())
        if is_wrapped or (level in self._leaving and level in self._carried):
            self._rested_in[level] = event.state
        elif level not in self._leaving:
            self._forget_round(level)
        elif event.option != PREVIOUS and (sender := self._rested_in.get(level)) and sender != event.state:
            self.sent_from[event.state] = sender
        if self._carried.get(level) == event.state:
            del self._carried[level]
        self._state[level] = event.state
        self._leaving.discard(level)

    def _forget_round(self, track: str) -> None:
        self.sent_from = {key: sender for key, sender in self.sent_from.items() if track_of(key) != track}
        for known in (self._state, self._rested_in, self._carried):
            known.pop(track, None)
