"""The search against plain concrete runs, which know nothing of its classes, sets and made-up people."""

import random
from datetime import timedelta
from functools import cache
from itertools import product

import pytest

from engine.checks.thorough import check
from engine.definition.conditions import fields_read
from engine.run.commands import Decide, Edit, Start
from engine.run.handlers.editing import editable_with
from engine.run.history.events import Edited, Entered, Parked, Started, Taken
from engine.run.moving.conditions import holds
from engine.run.moving.routing import offered, routes
from engine.run.request import with_values
from engine.run.seats.eligibility import is_eligible
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.covering.parts import place_of
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.telling_apart.survey import Survey
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.checks.designs import replayed
from tests.random_processes import PEOPLE, VALUES, random_data, random_process, random_start
from tests.seeds import seeds

SEEDS = seeds(30)
BUDGET = DEFAULT_BUDGET // 20


@cache
def checked(seed, people):
    process = random_process(seed, people=people)
    return process, check(process, budget=BUDGET)


def some_command(chance, run, own_only=False):
    """A decision by someone eligible, an edit, or None to wait."""
    situation = run.situation
    everyone = sorted(run.people.active)
    outcomes = [outcome for outcome in offered(situation) if not (own_only and outcome.everywhere)]
    if not outcomes or chance.random() < 0.2:
        return None
    outcome = chance.choice(outcomes)
    actor = chance.choice([name for name in everyone if is_eligible(situation, name, outcome)] or everyone)
    if chance.random() < 0.15:
        return Edit(actor, fitting(chance, situation.state.edit))
    data = fitting(chance, editable_with(situation, actor, outcome))
    path = chance.choice([None, *(option.path for option in outcome.options)])
    return Decide(actor, outcome.key, path, next(iter(outcome.qualifiers), None), "Because", data)


def fitting(chance, keys):
    return random_data(chance, keys) if chance.random() < 0.6 else {}


def wander(chance, run, length, own_only=False):
    for _ in range(length):
        command = some_command(chance, run, own_only)
        yield run.send(command) if command else run.wait_until(run.now + timedelta(hours=chance.choice([1, 5, 80])))


def breaks(run, rule):
    """The rule as the manual words it, read off a history."""
    data, been_through = {}, False
    for event in run.history:
        if isinstance(event, Started):
            data = event.data
        elif isinstance(event, Edited):
            data = with_values(data, event.changes)
            been_through = been_through and fields_read(rule.when).isdisjoint(event.changes)
        elif isinstance(event, Entered | Taken):
            path = event.state if isinstance(event, Entered) else f"{event.state}.{event.outcome}"
            if path == rule.reach and not been_through and holds(run.situation, rule.when, data) is not False:
                return True
            been_through = been_through or (isinstance(event, Taken) and event.state == rule.only_after)
    return False


def departures(run):
    """Each outcome that was taken, with its state, the data then, and the fields that people edit afterwards."""
    data = {}
    for position, event in enumerate(run.history):
        if isinstance(event, Started | Edited):
            data = event.data if isinstance(event, Started) else with_values(data, event.changes)
        elif isinstance(event, Taken):
            state, edited = run.process.states[event.state], set()
            for later in run.history[position:]:
                if isinstance(later, Edited):
                    edited = edited | set(later.changes) if later.actor else edited - set(later.changes)
            yield event, state, state.outcomes.get(event.outcome) or state.while_open[event.outcome], data, edited


def passed_over(run, event, state, outcome):
    """What the clock looked at first, or on arrival, and did not take."""
    listed = list(state.while_open.values())
    timed = [each for each in listed if each.after is not None and each is not outcome]
    if event.actor or event.preset:
        return [each for each in timed if each.is_instant]
    entered = [each for each in run.history[: run.history.index(event)] if isinstance(each, Entered)][-1]
    spans = {each: state.due_in if each.after == "due" else each.after for each in timed}
    due = [each for each, span in spans.items() if span and run.process.calendar.add(entered.at, span) <= event.at]
    earlier = listed[: listed.index(outcome)]
    return [each for each in due if each in earlier or (each.is_instant and not outcome.is_instant)]


def bypassed(run):
    """The (field, state) of each choice that stands, though edited data would now answer it otherwise."""
    standing = {}
    for event, state, outcome, data, edited in departures(run):
        timed = passed_over(run, event, state, outcome)
        conditions = [
            when
            for each in (() if event.preset else (outcome, *timed))
            for when in (each.conditions if holds(run.situation, each.when, data) else [each.when])
        ]
        keys = list(standing)
        if state.key in keys:
            standing = {key: standing[key] for key in keys[: keys.index(state.key)]}
        if state.key in keys or any(map(fields_read, conditions)):
            standing[state.key] = conditions, data, edited
    return {
        (key, state)
        for state, (conditions, data, edited) in standing.items()
        for when in conditions
        for key in edited & fields_read(when)
        if run.request.status == "complete"
        and holds(run.situation, when, data) != holds(run.situation, when, run.request.data)
    }


def open_together(run):
    """For each outcome that was taken, the options that held, where one of them has a condition."""
    for event, state, outcome, data, _ in departures(run):
        holding = [o for o in outcome.options if not o.otherwise and holds(run.situation, o.when, data)]
        if any(option.when for option in holding):
            yield event, place_of(state, outcome), [option for option in holding if option.leads_to == "enabled"]


def due_together(run):
    """For each move of the clock, the timed outcomes that held and whose time had come."""
    for event, state, _, data, _ in departures(run):
        if not (event.actor or event.preset):
            entered = [each for each in run.history[: run.history.index(event)] if isinstance(each, Entered)][-1]
            spans = {each: state.due_in if each.after == "due" else each.after for each in state.while_open.values()}
            due = [o for o, span in spans.items() if span and run.process.calendar.add(entered.at, span) <= event.at]
            yield {f"{state.key}.{each.key}" for each in due if holds(run.situation, each.when, data)}


@pytest.mark.parametrize("people", [False, True])
def test_every_counter_example_replays_and_shows_its_fault(people):
    shown = set()
    for seed in SEEDS:
        process, report = checked(seed, people)
        for finding in (finding for finding in report.findings if finding.scenario):
            run, chance = replayed(process, finding), random.Random(seed)
            last = [step for step in finding.scenario if not step.expect][-1]
            shown.add(finding.code)
            match finding.code:
                case "automatic_loop":
                    assert last.refused == "automatic_loop" or run.request.visit.parked, seed
                case "rule_broken":
                    assert breaks(run, Survey(process).rules[0]), seed
                case "condition_gap":
                    assert last.refused in ("no_route", "missing_value"), seed
                case "condition_overlap" if finding.place.kind == "state":
                    assert any(each >= set(finding.about) for each in due_together(run)), seed
                case "condition_overlap":
                    held = (options for _, place, options in open_together(run) if place == finding.place)
                    assert any({option.path for option in each} >= set(finding.about) for each in held), seed
                case "bypass_by_edit":
                    field, state, *_ = finding.about
                    assert (field.removeprefix("field:"), state) in bypassed(run), seed
                case "stuck":
                    for fork in (run.fork() for _ in range(5)):
                        assert all(fork.request.status == "open" for _ in wander(chance, fork, 20, True)), seed
    assert shown >= {"stuck", "rule_broken", "condition_gap", "condition_overlap", "bypass_by_edit"}


@pytest.mark.parametrize("people", [False, True])
def test_random_runs_hit_nothing_that_a_complete_search_missed(people):
    complete = 0
    for seed in SEEDS:
        process, report = checked(seed, people)
        if not report.complete:
            continue
        complete += 1
        codes, chance = {finding.code for finding in report.findings}, random.Random(seed)
        graph = explore(process, Budget(BUDGET), every_reminder=True)
        reachable = {mark for edge in graph.edges() for mark in edge.marks}
        for _ in range(8):
            run = DryRun(process)
            played = [run.send(random_start(chance, process))]
            played += wander(chance, run, 15) if run.request else ()
            loops = any(each.refusal and each.refusal.code == "automatic_loop" for each in played)
            if loops or any(isinstance(event, Parked) for event in run.history):
                assert "automatic_loop" in codes, seed
            if any(breaks(run, rule) for rule in graph.survey.rules):
                assert "rule_broken" in codes, seed
            if run.request:
                assert not bypassed(run) or "bypass_by_edit" in codes, seed
            for event, place, options in open_together(run):
                ways = {option.path: option for option in reversed(options) if option.state}
                if event.actor and len(ways) == len(options) > 1 and any(option.when for option in ways.values()):
                    assert any(f.code == "condition_overlap" and f.place == place for f in report.findings), seed
            assert set(marks_of(process, "", run.history)) <= reachable, seed
    assert complete > len(SEEDS) / 2


def every_command(run):
    situation = run.situation
    for outcome in offered(situation):
        actor = next(name for name in PEOPLE if is_eligible(situation, name, outcome))
        for data in every_filling(editable_with(situation, actor, outcome)):
            usable, _ = routes(situation, outcome, with_values(situation.request.data, data))
            for path in [route.option.path for route in usable] or [None]:
                yield (
                    outcome.everywhere,
                    Decide(actor, outcome.key, path, next(iter(outcome.qualifiers), None), "-", data),
                )
    for data in every_filling(situation.state.edit):
        yield False, Edit("admin", data)


def every_filling(keys):
    keys = sorted(keys)
    values = {**VALUES, "amount": (1, None), "size": ("S", None), "urgent": (True, None), "owner": ("p1", None)}
    return (dict(zip(keys, each, strict=True)) for each in product(*(values[key] for key in keys)))


def test_stuck_is_found_exactly_where_plain_enumeration_finds_it():
    verdicts = set()
    for seed in SEEDS[: len(SEEDS) // 2]:
        process = random_process(seed, people=False, timers=False, conditions=False)
        report = check(process)
        if any(finding.severity == "error" and not finding.scenario for finding in report.findings):
            continue
        todo, exits = [], {}
        for state, data in product(process.starts, every_filling(k for k, f in process.fields.items() if f.at_start)):
            run = DryRun(process)
            todo += [] if run.send(Start("requester", data=data, state=state)).refusal else [run]

        def key(run):
            request = run.request
            return request.status == "open", request.state, frozenset(request.data), *sorted(request.sent_from.items())

        moves_on = set()
        while todo:
            if key(run := todo.pop()) not in exits:
                exits[key(run)] = set()
                for everywhere, command in every_command(run):
                    events, refusal = (fork := run.fork()).send(command)
                    todo += [] if refusal else [fork]
                    if not refusal and not everywhere:
                        exits[key(run)].add(key(fork))
                        moves_on |= {key(run)} if any(isinstance(event, Taken) for event in events) else set()
        own = [o for each in exits for o in process.states[each[1]].while_open.values() if not o.everywhere]
        closes = any(o.ends or any(option.state in ("DONE", "CLOSED") for option in o.options) for o in own)
        safe = {each for each in exits if not each[0]} | (set() if closes else moves_on)
        while more := {each for each, following in exits.items() if following & safe} - safe:
            safe |= more
        verdicts.add(is_stuck := safe != set(exits))
        assert is_stuck == any(finding.code == "stuck" for finding in report.findings), seed
    assert verdicts == {True, False}
