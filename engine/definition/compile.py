"""From a process's settings to its runnable form. A draft with errors compiles too, and runs as far as it goes."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, NamedTuple

from engine.definition.compiled import (
    Action,
    Activity,
    Option,
    Outcome,
    Process,
    Qualifier,
    Reminder,
    State,
    Targets,
    Track,
)
from engine.definition.conditions import Condition, compile_condition
from engine.definition.fields import compile_field
from engine.definition.form.form import compile_form
from engine.definition.form.linking import linked_fields
from engine.definition.form.readers import restricted_fields
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, KeyMap, fold, label_from_key
from engine.definition.line import Line
from engine.definition.numbering import Numbering
from engine.definition.paths import TOP, key_of, path_in, track_of
from engine.definition.pieces import Expansion, Pieces, expand
from engine.definition.spec.document import Document
from engine.definition.spec.levels import all_states, holder_of, levels, pieces_used
from engine.definition.spec.library import Level, Library
from engine.definition.spec.process import (
    ActionSpec,
    ActivitySpec,
    Ending,
    OptionSpec,
    OutcomeSpec,
    ProcessSpec,
    QualifierSpec,
    ReminderSpec,
    StateSpec,
    TrackSpec,
)
from engine.definition.spec.when import When
from engine.definition.targets import Target, Turn, read_target
from engine.definition.time.calendar import Calendar
from engine.definition.time.due_dates import DueDate, DueDateSpec
from engine.definition.time.durations import read_duration

_ADMINS = ("admins",)
_NO_QUALIFIERS: KeyMap[Qualifier] = KeyMap()
_INHERITED = QualifierSpec()


class Site(NamedTuple):
    """Where an outcome stands: all of its state that it depends on."""

    level: str
    by: tuple[str, ...] = ()
    line_of: str = ""  # the state's path, if it has a line
    closes_as: Ending | None = None
    tracks: tuple[str, ...] = ()


_NOWHERE = Site(TOP)


def compile_process(key: str, spec: ProcessSpec, library: Library, pieces: Pieces | None = None) -> Process:
    """`pieces` may hold more processes than it uses. They stand on the same library."""
    used = pieces_used(spec, pieces or {})
    expansion = expand(key, spec, used)
    return Compiler(expansion, library).process(key, spec, used)


def compile_document(document: Document) -> KeyMap[Process]:
    specs = document.processes
    return KeyMap({key: compile_process(key, spec, document.library, specs) for key, spec in specs.items()})


class Compiler:
    def __init__(self, expansion: Expansion, library: Library) -> None:
        self._expansion = expansion
        self._spec = spec = expansion.spec
        self._levels = dict(levels(spec))
        self._library, self._item = library, cache(library.item)
        self.states = KeyMap(all_states(spec))
        self._deciders: set[str] = set()
        self._plain_actions: dict[tuple[str, ...], Action] = {}
        self._shared_outcomes: dict[Site, KeyMap[Outcome]] = {}
        self._declare(spec)

    def _declare(self, spec: ProcessSpec) -> None:
        """All that states can name."""
        self.groups = KeyMap({key: group.label or label_from_key(key) for key, group in spec.groups.items()})
        self.fields = KeyMap({key: compile_field(key, field) for key, field in spec.fields.items()})
        self.per = {key: tuple(map(self.fields.respell, group.per)) for key, group in spec.groups.items() if group.per}
        self.fields = linked_fields(self.fields, spec.fields, self._targets)
        self._actions = KeyMap({key: self._action(key, action) for key, action in spec.actions.items()})
        self._activities = KeyMap({key: self._activity(key, activity) for key, activity in spec.activities.items()})

    def process(self, key: str, written: ProcessSpec, pieces: Pieces) -> Process:
        states = KeyMap({path: self._state(path, state) for path, state in self.states.items()})
        tracks = self._tracks(states)
        for rule in self._spec.rules:
            self._condition(rule.when)  # for the deciders that it names
        return Process(
            key=key,
            label=self._spec.label or label_from_key(key),
            spec=self._spec,
            written=written,
            pieces=pieces,
            expansion=self._expansion,
            library=self._library,
            calendar=Calendar(self._spec.calendar),
            numbering=Numbering(self._spec.numbering) if self._spec.numbering.strip() else None,
            started_by=self._targets(self._spec.started_by),
            visible_to=self._targets(self._spec.visible_to),
            fields=self.fields,
            form=compile_form(self.fields),
            restricted=restricted_fields(self.fields),
            groups=self.groups,
            per=self.per,
            actions=self._actions,
            activities=self._activities,
            states=states,
            tracks=tracks,
            everywhere=self._everywhere(Site(TOP)),
            starts=KeyMap({name: s for name, s in states.items() if _is_start(s) and not s.track}),
            remembers_deciders_of=frozenset(self._deciders),
            has_lines=any(state.line for state in states.values()),
        )

    def _tracks(self, states: KeyMap[State]) -> KeyMap[Track]:
        """Each is given to its holder too."""
        levels = ((path, spec) for path, spec in self._levels.items() if isinstance(spec, TrackSpec))
        tracks = KeyMap({path: self._track(path, spec, states) for path, spec in levels})
        for track in tracks.values():
            states[track.holder].tracks += (track,)
        return tracks

    def _track(self, path: str, spec: TrackSpec, states: KeyMap[State]) -> Track:
        own = KeyMap({path_in(path, key): states[path_in(path, key)] for key in spec.states})
        return Track(
            key=path,
            label=spec.label or label_from_key(key_of(path)),
            holder=holder_of(self._spec, path) or "",
            disabled=spec.child_disabled,
            when=self._condition(spec.when),
            uses=self._expansion.uses.get(path),
            states=own,
            everywhere=self._everywhere(Site(path)),
            start=next(filter(_is_start, own.values()), None),
        )

    def _wording(self, level: Level, key: str, context: StateSpec | OutcomeSpec | QualifierSpec) -> tuple[str, str]:
        item = self._item(level, key)
        return context.label or item.label or label_from_key(key), item.description_under(context.description)

    def _target(self, text: str) -> Target:
        target = read_target(text).respelled(self)
        if target.state:
            self._deciders.add(target.state)
        return target

    def _targets(self, texts: Iterable[str]) -> Targets:
        return tuple(map(self._target, texts))

    def _condition(self, when: When, site: Site = _NOWHERE) -> Condition:
        return compile_condition(when, self.fields, self._target, site.tracks, site.level) if when else ()

    def _field_keys(self, keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, map(self.fields.spelling, keys))) if keys else ()

    def _run(self, keys: tuple[str, ...]) -> tuple[Activity, ...]:
        return tuple(filter(None, map(self._activities.find, keys))) if keys else ()

    def _action(self, key: str, spec: ActionSpec) -> Action:
        return self._seats(key, spec, self._targets(spec.by or _ADMINS), self._targets(spec.not_by))

    def _seats(self, key: str, spec: ActionSpec, by: Targets, not_by: Targets) -> Action:
        def of_site(targets: Targets, wanted: bool = True) -> Targets:
            return tuple(target for target in targets if target.is_of_site == wanted)

        return Action(
            key=key,
            label=spec.label or label_from_key(key_of(key)),
            type=spec.type,
            count=spec.count,
            by=by,
            not_by=not_by,
            own_requests=spec.own_requests or self._spec.own_requests,
            site_targets=(of_site(by), of_site(not_by)),
            request_by=of_site(by, False),
            request_not_by=of_site(not_by, False),
        )

    def _plain_action(self, by: tuple[str, ...]) -> Action:
        if by not in self._plain_actions:
            self._plain_actions[by] = self._seats("", ActionSpec(), self._targets(by), ())
        return self._plain_actions[by]

    def _actions_of(self, spec: OutcomeSpec, state_by: tuple[str, ...]) -> tuple[Action, ...]:
        if spec.needs and not spec.stays:
            # An action that does not exist is a seat that nobody can fill.
            named = tuple(self._actions.find(key) or self._seats(key, ActionSpec(), (), ()) for key in spec.needs)
            return (*named, self._plain_action(spec.by)) if spec.by else named
        if spec.after is not None and not spec.by and not spec.stays:
            return ()
        return (self._plain_action(spec.by or state_by or _ADMINS),)

    def _activity(self, key: str, spec: ActivitySpec) -> Activity:
        field = self.fields.find(spec.field) if spec.field else None
        label = spec.label or label_from_key(key_of(key))
        to, fields = self._targets(spec.to), self._field_keys(spec.fields)
        value = spec.value if spec.value and spec.value.strip() else None
        return Activity(key, label, spec.type, to, spec.subject, spec.text, field, value, spec.endpoint, fields)

    def _option(self, spec: OptionSpec, site: Site) -> Option:
        when, then, line_of = self._condition(spec.when, site), self._run(spec.then), site.line_of
        path = path_in(site.level, spec.to)
        if spec.to == PREVIOUS:
            return Option(PREVIOUS, None, None, when, spec.otherwise, then, "enabled")
        if fold(spec.to) == NEXT_IN_LINE and not self.states.spelling(path):
            onward = (line_of or NEXT_IN_LINE, None, when, spec.otherwise, then)
            return Option(NEXT_IN_LINE, *onward, "enabled" if line_of else "missing", passes=True)
        key, _, preset = path.partition(".")
        key = self.states.respell(key)
        state = self.states.get(key)
        if state and preset:
            preset = KeyMap(state.outcomes).respell(preset)
        leads_to: Literal["enabled", "disabled", "missing"] = (
            "missing" if state is None else "disabled" if state.child_disabled else "enabled"
        )
        return Option(f"{key}.{preset}" if preset else key, key, preset or None, when, spec.otherwise, then, leads_to)

    def _qualifiers(self, key: str, spec: OutcomeSpec) -> tuple[Qualifier, ...]:
        """Inherited ones that the context leaves alone come first, then the context's in its own order."""
        inherited = self._item("outcome", key).children
        if not inherited and not spec.qualifiers:
            return ()
        contexts = {**{name: _INHERITED for name in inherited if name not in spec.qualifiers}, **spec.qualifiers}
        return tuple(
            Qualifier(name, *self._wording("qualifier", name, context), context.child_disabled, name in inherited)
            for name, context in contexts.items()
        )

    def _outcome(self, key: str, spec: OutcomeSpec, site: Site, everywhere: bool) -> Outcome:
        actions = self._actions_of(spec, site.by)
        also_by = None
        if spec.also_by and actions:
            not_by = tuple(target for action in actions for target in action.not_by)
            also_by = self._seats("", ActionSpec(), self._targets(spec.also_by), not_by)
        qualifiers = self._qualifiers(key, spec)
        options = () if spec.stays else tuple([self._option(option, site) for option in spec.next])
        timer = None if spec.stays else spec.after
        required = [fold(name) for name in spec.require]
        label, description = self._wording("outcome", key, spec)
        return Outcome(
            key=key,
            track=site.level,
            label=label,
            description=description,
            type=spec.type or (actions[0].type if actions else None),
            disabled=spec.child_disabled,
            everywhere=everywhere,
            when=self._condition(spec.when, site),
            actions=actions,
            also_by=also_by,
            awaited=bool(actions) and not (spec.optional or spec.stays or everywhere),
            after=None if timer is None else "due" if timer == "due" else read_duration(timer),
            edit=frozenset(self._field_keys(spec.edit)),
            needs_note="note" in required,
            needs_qualifier="qualifier" in required,
            needs_fields=self._field_keys(spec.require),
            all_qualifiers=qualifiers,
            qualifiers=KeyMap({q.key: q for q in qualifiers if not q.disabled}) if qualifiers else _NO_QUALIFIERS,
            options=options,
            ends=None if spec.stays or spec.next else spec.ends or site.closes_as,
            stays=spec.stays,
            then=self._run(spec.then),
            may_pass=any(option.passes for option in options),
        )

    def _everywhere(self, site: Site) -> KeyMap[Outcome]:
        if site not in self._shared_outcomes:
            specs = self._levels[site.level].everywhere.items()
            self._shared_outcomes[site] = KeyMap({key: self._outcome(key, spec, site, True) for key, spec in specs})
        return self._shared_outcomes[site]

    def _reminder(self, spec: ReminderSpec) -> Reminder:
        if spec.before_due:
            return Reminder(None, read_duration(spec.before_due), None, self._run(spec.run))
        every = read_duration(spec.every) if spec.every and spec.every != "0" else None
        return Reminder(read_duration(spec.after or "0"), None, every, self._run(spec.run))

    def _due_date(self, spec: DueDateSpec) -> DueDate:
        return DueDate.of(spec)._replace(field=self.fields.respell(spec.field))

    @staticmethod
    def _site(key: str, spec: StateSpec) -> Site:
        closes_as = None if spec.kind == "start" or spec.kind == "normal" else spec.kind
        by, line_of = (spec.by or (str(Turn()),), key) if spec.line else (spec.by, "")
        return Site(track_of(key), by, line_of, closes_as, tuple(spec.tracks))

    def _offers(self, spec: StateSpec, site: Site, own: KeyMap[Outcome]) -> dict[str, Any]:
        """The settings of a state that follow from its outcomes."""
        everywhere = self._everywhere(Site(site.level, site.by, site.line_of))
        shared = [outcome for name, outcome in everywhere.items() if name not in own]
        reopens = site.closes_as and not site.level  # A closed track is offered nothing.
        live = KeyMap({outcome.key: outcome for outcome in (*own.values(), *shared) if _can_be_taken(outcome)})
        closes_at_once = site.closes_as and not any(outcome.ends and not outcome.disabled for outcome in own.values())
        return {
            "outcomes": own,
            "while_open": live,
            "once_closed": KeyMap({k: o for k, o in live.items() if o.options and not o.everywhere} if reopens else {}),
            "status_on_arrival": site.closes_as if closes_at_once else "open",
            "has_timers": bool(spec.reminders) or any(outcome.after is not None for outcome in live.values()),
            "uses_previous": any(option.state is None for outcome in live.values() for option in outcome.options),
        }

    def _state(self, key: str, spec: StateSpec) -> State:
        site = self._site(key, spec)
        in_line = tuple(target for target in self._targets(spec.line) if target.stands_in_line)
        own = KeyMap({name: self._outcome(name, outcome, site, False) for name, outcome in spec.outcomes.items()})
        label, description = self._wording("state", key_of(key), spec)
        return State(
            key=key,
            track=site.level,
            label=label,
            description=description,
            kind=spec.kind,
            phase=spec.phase,
            disabled=spec.child_disabled,
            edit=frozenset(self._field_keys(spec.edit)),
            due_in=read_duration(spec.due_in) if isinstance(spec.due_in, str) else None,
            due_date=self._due_date(spec.due_in) if isinstance(spec.due_in, DueDateSpec) else None,
            reminders=tuple(map(self._reminder, spec.reminders)),
            on_enter=self._run(spec.on_enter),
            line=Line(in_line, self._spec.own_requests) if spec.line else None,
            tracks=(),
            **self._offers(spec, site, own),
        )


def _is_start(state: State) -> bool:
    return state.kind == "start" and not state.disabled


def _can_be_taken(outcome: Outcome) -> bool:
    for option in outcome.options:
        if option.leads_to != "disabled":
            return not outcome.disabled
    return not (outcome.disabled or outcome.options)
