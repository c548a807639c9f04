"""A process with other settings for one part, at the cost of what differs."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from engine.definition.compile import Compiler, Site
from engine.definition.compiled import Action, Activity, Option, Outcome, Process, State, Track
from engine.definition.fields import compile_field
from engine.definition.form.form import compile_form
from engine.definition.form.linking import linked_field
from engine.definition.form.readers import restricted_fields
from engine.definition.keys import KeyMap
from engine.definition.paths import TOP, key_of, track_of
from engine.definition.spec.places import Place
from engine.definition.spec.process import FieldSpec, OptionSpec, OutcomeSpec, ProcessSpec, StateSpec

Part = TypeVar("Part", Process, State, Track, Activity)


class Recompiler(Compiler):
    """The process's `spec` stays as it was, and so must all that other parts go by.

    That is a field's type, and a state's tracks and whether it is enabled or a start. Of a track only its
    condition and whether it is enabled may differ, and of the process itself who starts it.
    """

    def __init__(self, process: Process) -> None:
        self._process = process
        super().__init__(process.expansion, process.library)
        self._sites = {path: self._site(path, spec) for path, spec in self.states.items()}
        # By the identity of their settings, which the process keeps alive.
        self._outcomes: dict[tuple[int, str, Site], Outcome] = {}
        self._options: dict[tuple[int, Site], Option] = {}
        for path, site in self._sites.items():
            for key, spec in self.states[path].outcomes.items():
                self._outcomes[id(spec), key, site] = outcome = process.states[path].outcomes[key]
                self._options |= {(id(each), site): it for each, it in zip(spec.next, outcome.options, strict=False)}
        self._naming: dict[Action | Activity, list[str]] = {}

    def _declare(self, spec: ProcessSpec) -> None:
        process = self._process
        self.groups, self.fields, self.per = process.groups, process.fields, process.per
        self._actions, self._activities = process.actions, process.activities

    def _outcome(self, key: str, spec: OutcomeSpec, site: Site, everywhere: bool) -> Outcome:
        known = None if everywhere else self._outcomes.get((id(spec), key, site))
        return known or super()._outcome(key, spec, site, everywhere)

    def _option(self, spec: OptionSpec, site: Site) -> Option:
        return self._options.get((id(spec), site)) or super()._option(spec, site)

    def with_part(self, place: Place, part: Any) -> Process:
        process, key = self._process, place.key
        match place.section:
            case "state" if place.outcome is not None:
                outcome = self._outcome(place.outcome, part, self._sites[key], False)
                return self._with({key: self._offering(key, {place.outcome: outcome})})
            case "state":
                return self._with({key: self._holding(key, part)})
            case "everywhere":
                return self._with_everywhere(track_of(key), key_of(key), part)
            case "track":
                track = _but(process.tracks[key], disabled=part.child_disabled, when=self._condition(part.when))
                return self._with({}, {key: track})
            case "action":
                twin = copy(self)
                twin._actions = KeyMap({**self._actions, key: self._action(key, part)})
                return twin._in_place_of([self._actions[key]])
            case "activity":
                twin = copy(self)
                twin._activities = KeyMap({**self._activities, key: self._activity(key, part)})
                return twin._in_place_of([self._activities[key]])
            case "field":
                return self._with_field(key, part)
        return _but(process, started_by=self._targets(part.started_by))

    def _holding(self, path: str, spec: StateSpec) -> State:
        state = self._state(path, spec)
        state.tracks = self._process.states[path].tracks
        return state

    def _offering(self, path: str, outcomes: Mapping[str, Outcome]) -> State:
        state = self._process.states[path]
        own = KeyMap({**state.outcomes, **outcomes}) if outcomes else state.outcomes
        return _but(state, **self._offers(self.states[path], self._sites[path], own))

    def _with_everywhere(self, level: str, key: str, spec: OutcomeSpec) -> Process:
        twin, own = copy(self), self._levels[level]
        twin._levels = {**self._levels, level: own.model_copy(update={"everywhere": {**own.everywhere, key: spec}})}
        twin._shared_outcomes = {}
        states = (path for path, site in self._sites.items() if site.level == level)
        return twin._with_shared([level], {path: twin._offering(path, {}) for path in states})

    def _with_field(self, key: str, spec: FieldSpec) -> Process:
        field = linked_field(compile_field(key, spec), spec, self.fields, self._targets)
        fields = KeyMap({**self.fields, key: field})
        settings: dict[str, Any] = {
            "fields": fields,
            "form": compile_form(fields),
            "restricted": restricted_fields(fields),
        }
        setters = [each for each in self._activities.values() if each.field is self.fields[key]]
        if not setters:
            return self._with({}, **settings)
        twin = copy(self)
        twin._activities = KeyMap({**self._activities, **{each.key: _but(each, field=field) for each in setters}})
        return twin._in_place_of([*setters], **settings)

    def _in_place_of(self, gone: list[Action | Activity], **settings: Any) -> Process:
        """For a copy that has other actions or activities than these."""

        def is_stale(outcome: Outcome) -> bool:
            return any(each in gone for each in _named_by(outcome))

        process, paths = self._process, {path for each in gone for path in self._states_naming(each)}
        levels = [level for level in self._levels if any(map(is_stale, process.everywhere_in(level).values()))]
        self._shared_outcomes, self._options = {} if levels else self._shared_outcomes, {}
        self._outcomes = {
            (id(self.states[path].outcomes[key]), key, self._sites[path]): outcome
            for path in paths
            for key, outcome in process.states[path].outcomes.items()
            if not is_stale(outcome)
        }
        states = {path: self._holding(path, self.states[path]) for path in paths}
        return self._with_shared(levels, states, actions=self._actions, activities=self._activities, **settings)

    def _states_naming(self, part: Action | Activity) -> list[str]:
        if not self._naming:
            for path, state in self._process.states.items():
                outcomes = {*state.outcomes.values(), *state.while_open.values()}
                named = {*state.on_enter, *(each for outcome in outcomes for each in _named_by(outcome))}
                for each in named.union(*(reminder.run for reminder in state.reminders)):
                    self._naming.setdefault(each, []).append(path)
        return self._naming.get(part, [])

    def _with_shared(self, levels: list[str], states: dict[str, State], **settings: Any) -> Process:
        """These levels have other outcomes under `everywhere`."""
        shared = {level: self._everywhere(Site(level)) for level in levels}
        settings["everywhere"] = shared.pop(TOP, self._process.everywhere)
        tracks = {level: _but(self._process.tracks[level], everywhere=each) for level, each in shared.items()}
        return self._with(states, tracks, **settings)

    def _with(self, states: dict[str, State], tracks: dict[str, Track] | None = None, **settings: Any) -> Process:
        """A track holds its states, and a state its tracks, so a change is passed outwards."""
        process, tracks = self._process, tracks or {}
        for path, track in reversed(process.tracks.items()) if states or tracks else ():
            if not states.keys().isdisjoint(track.states):
                own, start = _updated(track.states, states), track.start
                tracks[path] = _but(tracks.get(path, track), states=own, start=start and own[start.key])
            if path in tracks:
                holder = states.get(track.holder) or process.states[track.holder]
                states[holder.key] = _but(holder, tracks=tuple(tracks.get(each.key, each) for each in holder.tracks))
        if states:
            settings |= {"states": KeyMap({**process.states, **states}), "starts": _updated(process.starts, states)}
        return _but(process, tracks=KeyMap({**process.tracks, **tracks}) if tracks else process.tracks, **settings)


def _but(part: Part, **settings: Any) -> Part:
    """As `dataclasses.replace`, which would take a third of all the time here."""
    twin = type(part)(*_settings_of(part.__match_args__)(part))
    for name, value in settings.items():
        setattr(twin, name, value)
    return twin


@cache
def _settings_of(names: tuple[str, ...]) -> Callable[[object], tuple[Any, ...]]:
    return attrgetter(*names)


def _updated(states: KeyMap[State], others: Mapping[str, State]) -> KeyMap[State]:
    return KeyMap({path: others.get(path, state) for path, state in states.items()})


def _named_by(outcome: Outcome) -> tuple[Action | Activity, ...]:
    return *outcome.actions, *outcome.activities
