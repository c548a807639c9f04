"""Every run of a small process, one real request at a time, and the findings as the manual words them.

It shares only its people with the real search. It has no classes, sets or slices, forgets nothing, casts one vote at a
time, and lets the step run whole with nobody recording.
"""

from collections import defaultdict
from datetime import timedelta
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from engine.definition.conditions import fields_read
from engine.definition.paths import is_within, track_of
from engine.definition.spec.places import Place
from engine.definition.targets import InField, Manager
from engine.run.commands import Decide, Edit, Start, Wait
from engine.run.form.filling import Filling
from engine.run.form.working_out import is_shown
from engine.run.handlers.editing import editable_alone, editable_with, may_edit
from engine.run.handlers.starting import asked_at_start
from engine.run.history.events import (
    Edited,
    Entered,
    Parked,
    Ran,
    StakeholdersChanged,
    Started,
    Stayed,
    Stopped,
    Taken,
    TrackSkipped,
)
from engine.run.level import Level
from engine.run.moving.conditions import holds
from engine.run.moving.routing import clock_could_take, live_outcomes, offered_in_all, routes
from engine.run.request import Request, with_values
from engine.run.seats.eligibility import is_eligible
from engine.run.situation import Situation
from engine.run.step import step
from engine.scenarios.covering.marks import marks_since
from engine.scenarios.covering.parts import holders_of, place_of
from engine.scenarios.explore.lines.turns import InTurn
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.explore.telling_apart.timing import NOW
from engine.scenarios.explore.telling_apart.world import World
from tests.engine.checks.small_processes import VALUES


class TooLarge(Exception):
    pass


class Arrow(NamedTuple):
    """`moments` has each event, with the request as it was just before."""

    command: object
    target: object
    moments: list
    refusal: object
    outcome: object


def closure(starts, following):
    found, todo = set(starts), list(starts)
    while todo:
        new = set(following(todo.pop())) - found
        found |= new
        todo += new
    return found


class PlainSearch:
    def __init__(self, process, most_steps):
        self.process, self.survey, self.steps_left = process, self.surveyed(process), most_steps
        self.world = world = World(self.survey)
        self.values = {
            key: VALUES.get("amount" if key == "total" else key) or (*world.field_people.get(key, ["admin"]), None)
            for key in process.fields
        }
        if "owner" in self.survey.fields:
            self.values["owner"] = (*world.givable("owner"), None)
        self.situations, self.arrows, self.todo, self.edited = {}, defaultdict(list), [], set()
        if len(world.facts) > 3:
            raise TooLarge
        for facts in (frozenset(some) for size in range(4) for some in combinations(world.facts, size)):
            for requester, data in product(world.requesters, self.fillings(asked_at_start(process))):
                nothing = Situation(process, Request(requester, "", ""), world.site_where(facts), NOW)
                self.send(None, facts, nothing, Start(requester, data=data))
        while self.todo:
            situation = self.situations[key := self.todo.pop()]
            for command, outcome in self.commands(situation):
                self.send(key, key[0], situation, command, outcome)

    def surveyed(self, process):
        return Survey(process)

    def is_excused(self, key):
        """Whether it lacks people, which is left to another check."""
        return False

    def is_through(self, arrow, event):
        return True

    def fillings(self, keys):
        keys = sorted(keys)
        return [dict(zip(keys, each, strict=True)) for each in product(*(self.values[key] for key in keys))]

    def commands(self, situation):
        everyone = sorted(situation.people.active)
        for outcome, name in product(offered_in_all(situation), everyone):
            if is_eligible(situation.at(outcome.track), name, outcome):
                paths = dict.fromkeys(option.path for option in outcome.options if len(outcome.options) > 1)
                for data, path in product(
                    [{}, *self.fillings(editable_with(situation, name, outcome))], [None, *paths]
                ):
                    yield Decide(name, outcome.name, path, data=data), outcome
        for name in everyone:
            if keys := editable_alone(situation, name):
                yield from ((Edit(name, data), None) for data in self.fillings(keys))
        if situation.request.wake_at:
            yield Wait(), None

    def send(self, source, facts, situation, command, outcome=None):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLarge
        now = situation.request.wake_at if isinstance(command, Wait) else situation.now
        request, events, refusal = step(self.process, situation.request, command, situation.people, now)
        key = None if refusal else (facts, *self.key_of(request, now))
        self.edited.update(*(event.changes for event in events if isinstance(event, Edited)))
        if key and key not in self.situations:
            self.situations[key] = Situation(self.process, request, situation.people, now)
            self.todo.append(key)
        self.arrows[source].append(Arrow(command, key, list(self.moments(situation, events)), refusal, outcome))

    def key_of(self, request, now):
        def of_visit(visit):
            moments = (*visit.deadlines.values(), *visit.reminders)
            timers = tuple(moment and max(moment - now, timedelta()) for moment in moments)
            return timers, visit.parked, frozenset(visit.votes.items())

        tracks = {
            path: (level.state, of_visit(level.visit)) if level.is_running else level.status
            for path, level in request.levels.items()
        }
        maps = (frozenset(each.items()) for each in (request.data, request.sent_from, request.deciders, tracks))
        return request.state, request.status, of_visit(request.visit), request.requester, request.stakeholders, *maps

    def moments(self, situation, events):
        """The request is put together again from the events."""
        request, now, came_back = situation.request.copy(), situation.now, False
        deadlines = {path: level.visit.deadlines for path, level in {"": request, **request.levels}.items()}
        for event in events:
            if isinstance(event, TrackSkipped) or (event.track and isinstance(event, Entered) and not event.option):
                request = self.with_track_begun(request, event)
            request = request.at(event.track)
            if isinstance(event, Taken | Stopped) and request.state in self.process.remembers_deciders_of:
                deciders = {**request.deciders, request.state: getattr(event, "deciders", frozenset())}
            else:
                deciders = request.deciders
            now = event.at
            due = [key for key, moment in deadlines.get(event.track, {}).items() if moment <= now]
            yield event, Situation(self.process, request, situation.people, now), due
            request = request.copy()
            request.deciders = deciders
            if isinstance(event, Started | Edited):
                request.data = event.data if isinstance(event, Started) else with_values(request.data, event.changes)
            elif isinstance(event, StakeholdersChanged):
                request.stakeholders = (request.stakeholders | event.added) - event.removed
            elif isinstance(event, Entered):
                came_back, state = event.option == "previous", self.process.states[event.state]
                if request.rested_in not in (None, event.state) and not came_back:
                    request.sent_from = {**request.sent_from, event.state: request.rested_in}
                request.state, request.status = event.state, event.status
                deadlines[event.track] = {key: now for key, outcome in state.while_open.items() if outcome.is_instant}
            elif isinstance(event, Taken) and event.ends:
                request.status = event.ends

    def with_track_begun(self, request, event):
        if getattr(event, "state", None) not in (None, self.process.tracks[event.track].start.key):
            return request  # The turn has changed.
        request = request.at("").copy()
        request.levels = {
            **request.levels,
            event.track: Level(status="open" if isinstance(event, Entered) else "skipped"),
        }
        request.sent_from = {key: to for key, to in request.sent_from.items() if track_of(key) != event.track}
        return request

    def accepted(self, key):
        return [arrow for arrow in self.arrows[key] if not arrow.refusal]

    def with_memory(self, first, after):
        """Each place that a run gets to, with what it remembers there."""
        return closure([(None, first)], lambda at: ((a.target, after(at[1], a)) for a in self.accepted(at[0])))

    def marks(self):
        return {
            mark
            for key in list(self.arrows)
            for arrow in self.accepted(key)
            for mark in marks_since(
                self.process, key and self.situations[key].request, (event for event, _, _ in arrow.moments)
            )
        }

    @staticmethod
    def circles(arrow):
        is_refused = arrow.refusal and arrow.refusal.code == "automatic_loop"
        return is_refused or any(isinstance(event, Parked) for event, _, _ in arrow.moments)

    def has_a_loop(self):
        return any(self.circles(arrow) for arrows in self.arrows.values() for arrow in arrows)

    def breaks(self, rule):
        holders = {holder.key for holder in holders_of(self.process, track_of(rule.only_after or ""))}

        def after(standing, arrow):
            for event, then, _ in arrow.moments if standing != "broken" else ():
                reached, passed = None, []
                if isinstance(event, Edited) and not fields_read(rule.when).isdisjoint(event.changes):
                    standing = "not yet"
                elif isinstance(event, Entered):
                    reached, passed = event.state, [event.state] * (event.status != "open")
                elif isinstance(event, Taken | Stayed):
                    reached = f"{then.request.state}.{event.outcome}"
                    passed = [reached] * self.is_through(arrow, event)
                    if isinstance(event, Taken):
                        then = Situation(self.process, then.request.copy(), then.people, then.now)
                        then.request.deciders = {**then.request.deciders, event.state: event.deciders}
                        standing = "passed" if passed and event.state == rule.only_after else standing
                is_forbidden = reached == rule.reach and standing == "not yet"
                if is_forbidden and holds(then, rule.when, then.request.data) is not False:
                    return "broken"
                standing = "not yet" if reached in holders else "passed" if rule.only_after in passed else standing
            return standing

        return any(standing == "broken" for _, standing in self.with_memory("not yet", after))

    def stuck_states(self):
        own = {
            key: [a for a in self.arrows[key] if not (a.outcome and a.outcome.everywhere)] for key in self.situations
        }
        visited = {mark for mark in self.marks() if mark in self.process.states and not track_of(mark)}
        outcomes = [o for key in visited for o in self.process.states[key].while_open.values() if not o.everywhere]
        should_close = any(o.ends or any(option.state == "DONE" for option in o.options) for o in outcomes)
        safe, leading_to = {key for key in own if key[2] != "open" or self.is_excused(key)}, defaultdict(set)
        for key, arrow in ((source, arrow) for source, arrows in own.items() for arrow in arrows):
            leading_to[arrow.target].add(key)
            if self.circles(arrow) or (not should_close and any(isinstance(e, Taken) for e, _, _ in arrow.moments)):
                safe.add(key)
        doomed = own.keys() - closure(safe, leading_to.__getitem__)
        visits = (visit for key in doomed if self.is_staffed(key) for visit in self.situations[key].running())
        return {visit.request.state for visit in visits}

    def is_staffed(self, key):
        situation = self.situations[key]
        lacks_a_manager = self.survey.needs_a_manager and not situation.named(Manager(), {})
        return all(fact.person for fact in key[0]) and not lacks_a_manager

    def gaps(self):
        def staying(key):
            arrows = (arrow for arrow in self.accepted(key) if not isinstance(arrow.command, Wait))
            return (a.target for a in arrows if not any(isinstance(event, Taken) for event, _, _ in a.moments))

        @cache
        def is_possible(key, name):
            nearby = (arrow for near in closure([key], staying) for arrow in self.arrows[near])
            arrows = (arrow for arrow in nearby if arrow.outcome and arrow.outcome.name == name)
            return any(not a.refusal or a.refusal.code in ("automatic_loop", "choice_needed") for a in arrows)

        found = set()
        for key, whole in self.situations.items():
            for command, _, _, refusal, outcome in () if self.is_excused(key) else self.arrows[key]:
                if outcome and refusal and refusal.code in ("no_route", "missing_value"):
                    situation = whole.at(outcome.track)
                    filling, place = Filling(situation, command.data, command.data), place_of(situation.state, outcome)
                    data, fields = filling.data, self.process.fields
                    required = {k for k in outcome.needs_fields if is_shown(situation, fields[k], data)}
                    is_complete = required <= data.keys() and not any(filling.blanks())
                    is_complete = is_complete and holds(situation, outcome.when, data)
                    if is_complete and place not in found and not is_possible(key, outcome.name):
                        found.add(place)
        return found

    def departures(self, arrow):
        for event, then, due in arrow.moments:
            if isinstance(event, Taken):
                live = live_outcomes(then)
                yield event, then, then.state.while_open[event.outcome], [live[key] for key in due if key in live]

    def overlaps(self):
        """The places where there surely is one, and those where there is unless one condition is a special case."""
        sure, possible = set(), set()
        for arrow in (arrow for key in list(self.arrows) for arrow in self.accepted(key)):
            for event, then, outcome, due in self.departures(arrow):
                options = [route.option for route in routes(then, outcome, then.request.data)[0]]
                place = place_of(then.state, outcome)
                if event.actor and len(options) > 1 and any(option.when for option in options):
                    sure.add(place)
                for later in (later for later in options[1:] if later.when and not event.actor):
                    (possible if self.is_narrower(options[0].when, later.when) else sure).add(place)
                rivals = due[due.index(outcome) :] if not event.actor else []
                if sum(clock_could_take(then, rival)[0] for rival in rivals) > 1:
                    possible.add(Place("state", event.state))
        return sure, sure | possible

    def is_narrower(self, narrow, wide):
        """Conditions on people may be, since this knows only the requests that there are."""
        if any(not isinstance(test.subject, str) for clause in narrow + wide for test in clause):
            return True
        anywhere = next(iter(self.situations.values()))
        fields = self.process.fields
        everything = [
            with_values({}, {key: fields[key].convert(value) for key, value in data.items()})
            for data in self.fillings(fields)
        ]
        everything = [d for d in everything if all(k in d for k, f in self.process.fields.items() if f.required)]
        first, second = ({n for n, d in enumerate(everything) if holds(anywhere, when, d)} for when in (narrow, wide))
        return first < second

    def bypasses(self, key, telling_changes_only):
        """The states in which the field was last changed, where a request completes on a stale choice of it."""
        if key not in self.edited:
            return set()
        tests = [((test,),) for test in self.survey.tests if test.subject in (key, InField(key))]

        def is_telling(event, then):
            changed = with_values(then.request.data, event.changes)
            if key in self.survey.lines.fields:
                return True
            return any(holds(then, test, changed) != holds(then, test, then.request.data) for test in tests)

        def overwrites(activity, is_by_a_person):
            return activity.field and activity.field.key == key and (is_by_a_person or activity.value != "{actor}")

        def after(standing, arrow):
            departures, is_by_a_person = self.departures(arrow), True
            for event, then, _ in arrow.moments:
                if isinstance(event, Edited) and key in event.changes:
                    place = event.actor and self.editing_state(arrow, then, key)
                    if place and telling_changes_only and not is_telling(event, then):
                        place = None
                    standing = tuple((state, answers, answers and place) for state, answers, _ in standing)
                elif isinstance(event, Ran) and overwrites(self.process.activities[event.activity], is_by_a_person):
                    standing = tuple((state, answers, None) for state, answers, _ in standing)
                elif isinstance(event, Taken):
                    is_by_a_person = bool(event.actor)
                    standing = self.after_leaving(standing, key, *next(departures))
                elif isinstance(event, Entered | TrackSkipped) and event.track and not then.request.state:
                    standing = self.after_starting(standing, key, self.process.tracks[event.track], then)
            return standing

        found = set()
        for at, standing in self.with_memory((), after):
            for _, answers, place in standing if at and at[2] == "complete" else ():
                now = self.situations[at]
                if place and any(self.answer(now, *asked) != answer for *asked, answer in answers):
                    found.add(place)
        return found

    def editing_state(self, arrow, then, key):
        if arrow.outcome and key in arrow.outcome.edit:
            return then.request.state
        visits = (each for each in (then, *then.all_running()) if key in each.state.edit)
        return next((each.state.key for each in visits if may_edit(each, arrow.command.actor)), then.state.key)

    def after_starting(self, standing, key, track, then):
        if not fields_read(track.when):
            return standing
        asked = (track.when, None, frozenset())
        answers = frozenset([(*asked, self.answer(then, *asked))] * (key in fields_read(track.when)))
        return self.chosen(standing, track.key, answers)

    @staticmethod
    def chosen(standing, choice, answers):
        """It discards the later choices of its own level and of the tracks within it."""
        place = [*(state for state, _, _ in standing), choice].index(choice)
        others = (each for each in standing[place:] if not is_within(track_of(each[0]), track_of(choice)))
        return *standing[:place], *others, (choice, answers, None)

    @staticmethod
    def answer(situation, condition, is_of_outcome, turn):
        if isinstance(condition, str):
            return situation.request.data.get(condition)
        answer = holds(InTurn(situation, turn), condition, situation.request.data)
        return answer is False if is_of_outcome is None else bool(answer) if is_of_outcome else answer

    def after_leaving(self, standing, key, event, then, outcome, due):
        turn, in_line = then.turn(), then.state.line.fields if then.state.line else ()
        passed_over = [] if event.actor else due[: due.index(outcome)]
        passed_over += (each for each in due if each.is_instant and (event.actor or not outcome.is_instant))
        conditions = [
            (when, when is each.when, turn)
            for each in (outcome, *passed_over)
            for when in (
                each.conditions if each is outcome or self.answer(then, each.when, True, turn) else [each.when]
            )
            if fields_read(when)
        ]
        states = [state for state, _, _ in standing]
        if event.state not in states and not conditions and not in_line:
            return standing
        answers = frozenset((*asked, self.answer(then, *asked)) for asked in conditions if key in fields_read(asked[0]))
        answers |= {(key, False, turn, then.request.data.get(key))} if key in in_line else set()
        return self.chosen(standing, event.state, answers)
