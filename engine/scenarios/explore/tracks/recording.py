"""One try in a process with tracks. It is made in one level, and what it sets off in others goes on the agenda."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import product

from engine.definition.compiled import State, Track
from engine.definition.paths import TOP
from engine.definition.targets import Decider, Turn
from engine.run.history.events import Entered, Event
from engine.run.level import Level
from engine.run.request import NOBODY, Request
from engine.run.situation import Situation
from engine.run.working_copy import Cause, WorkingCopy
from engine.scenarios.explore.searching.recording import Paused, Recording
from engine.scenarios.explore.sets import ALL, bits
from engine.scenarios.explore.telling_apart.timing import Timetable, Timetables
from engine.scenarios.explore.tracks.agenda import Agenda, Stage, Task


class TracksRecording(Recording):
    def begin(self, mover: str, whole: Sequence[str], agenda: Agenda) -> None:
        """`agenda` has this try's own task first, if it is the clock's."""
        self._mover, self._whole, self._agenda = mover, whole, agenda
        self._tracks, self._whereabouts = self._variables.survey.tracks, self._variables.whereabouts
        self._stage = agenda[0].stage if agenda else None
        self._starts: list[Task] = []
        self._stopped: set[str] = set()
        self._has_closed = self._top_was_minded = False
        self._paused_for: Task | None = None
        self.was_due: Set[str] = frozenset()
        self._read(self._sets.only(self._now, sum(map(self._whereabouts.bits_of, whole))))

    # What the step tells.

    def put_off(self, work: WorkingCopy, track: Track, cause: Cause) -> None:
        self._forget(track.key)
        self._starts.append(Task(Stage.START, track.key, cause if self._variables.survey.copies_a_cause else Cause()))

    def stopped(self, work: WorkingCopy, track: str) -> None:
        sets, variables = self._sets, self._variables
        for level in self._tracks.from_here_in(track):
            self._stopped.add(level)
            for state in self._tracks.states[level]:
                if not state.line and (facts := variables.facts.get(Decider(state.key))):
                    has_deciders = sets.without(ALL, sets.only({}, bits(facts.values())))
                    if self._read(sets.intersection(self._whereabouts.in_state(state.key), has_deciders)):
                        self.wrote_people(work, Decider(state.key), (), None)
                        work.request.deciders = {**work.request.deciders, state.key: NOBODY}
        self._forget(track)

    def _forget(self, track: str) -> None:
        variables, levels = self._variables, self._tracks.from_here_in(track)
        numbers = [variables.number[subject] for level in levels for subject in self._tracks.subjects(level)]
        numbers += (number for level in levels for number in variables.facts.get(Turn(level), {}).values())
        self._set(dict.fromkeys(numbers, 0))

    def wrote_previous(self, state: str, previous: str) -> None:
        if self._variables.survey.process.states[state].track:
            self._set({self._variables.previous[state]: self._variables.as_previous(previous)})
        else:
            super().wrote_previous(state, previous)

    def minds(self, work: WorkingCopy) -> bool:
        """The top level comes first, so it can be looked at in any try. That spares a node for each track's end."""
        level, is_starting = work.request.track, bool(self._starts) or self._stage == Stage.START
        if level or not self._mover:
            return level == self._mover and not is_starting
        self._note_place(work.request)
        self._top_was_minded = not is_starting and self._disturbs([work.state])
        return self._top_was_minded

    def before_looking(self, work: WorkingCopy) -> None:
        if work.request.track != self._mover:
            return
        due = {key for key, moment in work.request.visit.deadlines.items() if moment <= work.now}
        if self.may_move and due != self.was_due:  # Another level has moved its date. An edge's spot says what is due.
            raise Paused(work)
        super().before_looking(work)

    def before_moving(self, work: WorkingCopy) -> None:
        if work.request.track != self._mover:
            raise Paused(work)
        super().before_moving(work)

    def before_reminding(self, work: WorkingCopy) -> None:
        if work.request.track != self._mover or (self._stage == Stage.LOOK and self._agenda[1:]):
            self._paused_for = Task(Stage.REMIND, work.request.track)
            raise Paused(work)
        super().before_reminding(work)

    def paused(self, work: WorkingCopy) -> None:
        self._paused_for = self._paused_for or Task(Stage.LOOK, work.request.track)

    # What comes of it.

    def _note_place(self, request: Request) -> None:
        if self._mover and (level := request.levels.get(self._mover)):
            self._has_closed = level.status != "open" and self._whereabouts.status_of(self._mover, self._old) == "open"
            place = self._whereabouts.place(self._mover, level)
            self._set({number: value for number, value in place.items() if self._now.get(number, 0) != value})

    def _disturbs(self, states: Iterable[State]) -> bool:
        """Whether this try may have changed anything that their timers read."""
        changed = self._editable | bits(write.variable for write in self.writes)
        changed |= self._has_closed << self._whereabouts.at[self._mover] if self._mover else 0
        return bool(changed) and any(changed & self.answers_for_all.read_by_the_clock(state) for state in states)

    def end(self, situation: Situation, events: Sequence[Event]) -> Agenda:
        """What is left to do. `situation` is as the step left it."""
        self._note_place(situation.request)
        tasks = {task for task in self._agenda[1:] if task.level not in self._stopped}
        tasks.update(self._starts, filter(None, [self._paused_for]))
        tasks.update(Task(Stage.LOOK, level) for level in self._to_look_at(situation, events))
        is_restless = tasks and self._stage != Stage.REST and Task(Stage.LOOK, self._mover) not in tasks
        if is_restless and self._tracks.returns(self._mover):
            tasks.add(Task(Stage.REST, self._mover))
        self.has_rested = not tasks or (self._stage == Stage.REST and not self._paused_for)
        order = {track.key: n for n, track in enumerate(self._tracks.within(situation.request.state), 1)}
        return tuple(sorted(tasks, key=lambda task: (task.stage, order.get(task.level, 0))))

    def _to_look_at(self, situation: Situation, events: Sequence[Event]) -> Iterator[str]:
        process, request, mover = situation.process, situation.request, self._mover
        if self._stage == Stage.START:  # Whether or not it was skipped, so that the agenda is the same.
            yield from [mover] * bool((start := process.tracks[mover].start) and start.has_timers)
        elif self._starts or (self._paused_for and self._paused_for.level != mover):
            level = request.level(mover)
            yield from [mover] * bool(level and level.is_running and process.states[level.state].has_timers)
        if mover and not self._top_was_minded and self._disturbs([situation.state]):
            yield TOP
        unstarted = {each for task in self._starts for each in self._tracks.from_here_in(task.level)}
        for track in self._tracks.within(request.state) if request.status == "open" else ():
            if track.key != mover and track.key not in unstarted and self._disturbs(self._tracks.states[track.key]):
                yield track.key
        entered = (event for event in events if isinstance(event, Entered) and event.track != mover)
        yield from (event.track for event in entered if process.states[event.state].has_timers)

    def details(
        self, before: Request, after: Request, events: Sequence[Event], timetables: Timetables, ahead: Timetable | None
    ) -> Iterator[dict[int, int]]:
        """Their values: one set for each order in which the timers of new visits can fall due."""
        process, whereabouts, choices = self._variables.survey.process, self._whereabouts, []
        entered = {event.track for event in events if isinstance(event, Entered)}
        for track in filter(after.levels.__contains__, self._whole):
            was, state = before.levels.get(track, Level()), process.states.get(after.levels[track].state)
            rested_in = state.key if state and track == self._mover and self.has_rested else was.rested_in
            kept = ahead if track == self._mover and ahead else whereabouts.detail_of(track, self._old).timetable
            orders = timetables.of(state) if state and track in entered else [kept]
            choices.append(list(whereabouts.details(after, track, rested_in, orders)))
        for chosen in product(*choices):
            yield {n: value for values in chosen for n, value in values.items() if self._now.get(n, 0) != value}
