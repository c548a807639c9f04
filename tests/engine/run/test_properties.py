"""What holds for every process and command, tried on seeded random ones."""

import random
from collections import Counter
from dataclasses import replace
from datetime import timedelta
from itertools import permutations, product

from engine.definition.targets import Requester
from engine.run.commands import Decide, Wait
from engine.run.history.events import Entered, Reminded, Taken, Voted
from engine.run.standing.choices import choices
from engine.run.standing.waiting import is_stuck, is_visible, waiting_for
from engine.run.step import step
from tests.engine.harness import one_state, play
from tests.random_processes import PEOPLE, VALUES, random_walk

SEEDS = range(150)


def moments(seeds=SEEDS, length=25):
    return (moment for seed in seeds for moment in random_walk(seed, length))


def apply(run, command, now=None):
    return step(run.process, run.request, command, run.people, now or run.now)


def test_a_refused_command_changes_nothing_of_its_own():
    codes = Counter()
    for run, command in moments():
        later = run.now + timedelta(hours=len(run.history) % 3 * 20)
        request, events, refusal = apply(run, command, later)
        if refusal:
            codes[refusal.code] += 1
            assert (request, events) == apply(run, Wait(), later)[:2]
    assert len(codes) >= 9


def test_the_step_changes_none_of_its_arguments():
    def snapshot(run, command):
        return repr((run.request, command, run.people, run.history))

    for seed in SEEDS[:40]:
        before = None
        for run, command in random_walk(seed, 15):
            before = before or repr(run.process.states)
            arguments = snapshot(run, command)
            assert apply(run, command)[:2] == apply(run, command)[:2]
            assert snapshot(run, command) == arguments
        assert before in (None, repr(run.process.states))


def most_seats_filled(seats, voters):
    """By brute force. A seat is the set of those who may fill it."""
    padded = [*voters, *[None] * (len(seats) - len(voters))]
    return max(
        sum(who in seat for who, seat in zip(order, seats, strict=True)) for order in permutations(padded, len(seats))
    )


def test_completing_and_waiting_agree_with_trying_every_seating():
    names = ["r1", "r2", "r3", "b1", "both"]
    for seed in range(150):
        chance = random.Random(seed)
        actions = [
            (chance.sample(names, chance.randint(1, 4)), chance.choice([1, 1, 2])) for _ in range(chance.randint(2, 3))
        ]
        seats = [people for people, count in actions for _ in range(count)]
        written = {f"X{n}": {"by": [f"user:{p}" for p in by], "count": count} for n, (by, count) in enumerate(actions)}
        run = play(one_state(f"GO: {{needs: {list(written)}, next: END}}", f"actions: {written}"))
        voters = set()
        for person in chance.choices(sorted(set().union(*seats)), k=6):
            assert run.send(Decide(person, "GO")).refusal is None
            voters.add(person)
            filled = most_seats_filled(seats, voters)
            assert (run.request.state == "END") == (filled == len(seats))
            if filled == len(seats):
                break
            helpful = {other for other in set(names) - voters if most_seats_filled(seats, voters | {other}) > filled}
            assert waiting_for(run.situation) == (helpful or voters)
            assert is_stuck(run.situation) == (most_seats_filled(seats, names) < len(seats))


def completions():
    """Each outcome completed by votes alone, with the humans who cast them in that visit."""
    for run, command in moments(range(300)):
        events = apply(run, command).events
        taken = next((event for event in events if isinstance(event, Taken)), None)
        if taken and taken.actor:
            began = max(index for index, event in enumerate(run.history) if isinstance(event, Entered))
            votes = {event.actor: event for event in (*run.history[began:], *events) if isinstance(event, Voted)}
            state = run.situation.state
            yield run, state.while_open[taken.outcome], [v for v in votes.values() if v.outcome == taken.outcome]


def test_nobody_fills_two_numbered_seats_even_through_stand_ins_and_handed_seats():
    shared = 0
    for _, outcome, votes in completions():
        if not outcome.also_by:
            seats = sum(action.count for action in outcome.actions if isinstance(action.count, int))
            assert len(votes) >= seats
            assert len({vote.seat for vote in votes}) >= seats
            shared += seats > 1
    assert shared >= 20


def test_a_requester_never_counts_through_a_group_by_default():
    tried = 0
    for run, _ in moments():
        for outcome in run.situation.state.while_open.values():
            actions = filter(None, (*outcome.actions, outcome.also_by))
            if not any(action.own_requests or Requester() in action.by for action in actions):
                refusal = apply(run, Decide("requester", outcome.key)).refusal
                assert refusal.code in ("not_allowed", "not_offered")
                tried += refusal.code == "not_allowed"
    assert tried > 1000


def test_one_long_wait_equals_many_short_ones():
    moves = 0
    for run, _ in moments(length=8):
        once, often = run.fork(), run.fork()
        once.wait_until(run.now + timedelta(days=4))
        for _ in range(32):
            often.wait_until(often.now + timedelta(hours=3))
        assert (once.request, once.history) == (often.request, often.history)
        late = apply(run, Wait(), once.now)
        taken = [event for event in once.history[len(run.history) :] if isinstance(event, Taken | Entered)]
        assert [event for event in late.events if isinstance(event, Taken | Entered)] == taken
        assert late.request == once.request
        assert sum(isinstance(e, Reminded) for e in late.events) <= sum(isinstance(e, Reminded) for e in once.history)
        moves += bool(taken)
    assert moves > 50


def some_form_is_accepted(run, person, choice):
    values = VALUES | {"owner": (*PEOPLE, None)}
    keys = sorted(choice.editable)
    forms = [{}, *(dict(zip(keys, each, strict=True)) for each in product(*map(values.get, keys)))]
    paths = [None, *(option.path for option in choice.outcome.options)]
    command = Decide(person, choice.outcome.key, qualifier=next(iter(choice.outcome.qualifiers), None), note="Why")
    return any(not apply(run, replace(command, data=data, next=path)).refusal for data in forms for path in paths)


def test_what_is_shown_as_available_is_accepted_and_nothing_else_is():
    seen = Counter()
    for run, command in moments(length=6):
        for choice in choices(run.situation, command.actor):
            code = choice.obstacle and choice.obstacle.code
            if len(choice.editable) < 3 or choice.available:
                assert choice.available == some_form_is_accepted(run, command.actor, choice)
                seen[choice.available, code] += 1
    assert set(product([True, False], ["missing_value", "no_route"])) <= set(seen)


def test_whoever_is_waited_for_can_see_the_request():
    for run, _ in moments():
        assert all(is_visible(run.situation, person) for person in waiting_for(run.situation))
