"""For some requester an action has fewer eligible people than it needs."""

from collections.abc import Iterator
from itertools import islice

from engine.checks.finding import Finding
from engine.checks.presence import Present, surely_present, when_deciding
from engine.checks.staffing import MANAGER, Staffing
from engine.definition.compiled import Action, Outcome, Process, State
from engine.definition.spec.places import Place
from engine.definition.targets import Target
from engine.definition.words.parts import action_words, counted, field_label, group_labels, place_words, state_label
from engine.messages import list_of
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_states, place_of

_OF_THE_REQUEST = ("field", "decider")


def findings(staffing: Staffing) -> Iterator[Finding]:
    """One finding for each set of seats, at the first outcome that needs them."""
    process = staffing.process
    present: dict[str, Present] | None = None
    settled: set[tuple[tuple[Action, ...], Present]] = set()
    reported: set[tuple[Action, ...]] = set()
    for state in enabled_states(process):
        for outcome in state.while_open.values():
            if outcome.actions in reported:
                continue
            sure = frozenset(t for action in outcome.actions for t in action.request_by if t.kind in _OF_THE_REQUEST)
            if sure:
                present = surely_present(process) if present is None else present
                sure &= when_deciding(process, state, outcome, present.get(state.key, sure))
            if (outcome.actions, sure) in settled or not all(_is_defined(process, a) for a in outcome.actions):
                continue
            short = list(_shortages(staffing, state, outcome, sure))
            if met := next((each for each in short if staffing.may_meet(each[0], outcome)), None):
                reported.add(outcome.actions)
                for_all = len(short) == len(staffing.requesters(outcome.actions))
                yield _finding(staffing, place_of(state, outcome), *met, for_all, sure)
            elif not short:
                settled.add((outcome.actions, sure))


def _is_defined(process: Process, action: Action) -> bool:
    """What is unknown or wrong has its own finding."""
    known = {"group": process.groups, "field": process.fields, "decider": process.states}
    return bool(action.by) and all(
        target.kind != "waiting"
        and target not in action.not_by
        and (target.kind not in known or target.key in known[target.kind])  # type: ignore[operator]
        and (target.kind != "field" or process.fields[target.key].type == "person")
        for target in action.by
    )


def _shortages(
    staffing: Staffing, state: State, outcome: Outcome, sure: Present
) -> Iterator[tuple[Situation, Pool, int]]:
    """For each kind of requester who runs short: the pool, and how many of its seats can be filled."""
    if [action.by for action in outcome.actions if not action.key] == [(Target("admins"),)] and staffing.people.admins:
        return  # A process that names nobody is being tried out by its one admin.
    for requester in staffing.requesters(outcome.actions):
        situation = staffing.situation(requester, state)
        _exclude_the_most(situation, outcome)
        pools = pools_of(situation, outcome)
        numbered = [pool for pool in pools if isinstance(pool.action.count, int)]
        seats = sum(pool.seats for pool in numbered)
        tally = Tally(numbered, sorted(NOBODY.union(*(islice(pool, seats) for pool in numbered))), {})
        missing = dict(zip(numbered, tally.missing, strict=True))
        for pool in pools:
            lacking = missing.get(pool, 0 if len(pool) else 1) - _brought_by_the_request(situation, pool.action, sure)
            if lacking > 0:
                yield situation, pool, pool.seats - lacking
                break


def _exclude_the_most(situation: Situation, outcome: Outcome) -> None:
    """Let those whom a request can exclude be people who were needed."""
    request, process = situation.request, situation.process
    for action in outcome.actions:
        for target in action.request_not_by:
            if target.kind not in _OF_THE_REQUEST:
                continue
            needed = Pool(situation, action)
            if target.kind == "field" and len(needed):
                request.data = {target.key: min(needed), **request.data}
            elif target.key in process.states:
                ways = (_deciders_among(needed, situation, o) for o in process.states[target.key].outcomes.values())
                request.deciders = {target.key: max(ways, key=len, default=NOBODY), **request.deciders}


def _deciders_among(needed: Pool, situation: Situation, outcome: Outcome) -> frozenset[str]:
    pools = pools_of(situation, outcome) if outcome.options and not outcome.disabled else []
    return NOBODY.union(*(sorted(set(pool).intersection(needed))[: pool.seats] for pool in pools))


def _brought_by_the_request(situation: Situation, action: Action, sure: Present) -> int:
    process, count = situation.process, 0
    for target in action.request_by:
        if target in sure and target.kind == "field":
            count += 1
        elif target in sure:
            ways = (o for o in process.states[target.key].outcomes.values() if o.options and not o.disabled)
            count += min((max(1, sum(pool.seats for pool in pools_of(situation, o))) for o in ways), default=1)
        elif target.kind == "stakeholders":
            added = (activity.to for activity in process.activities.values() if activity.type == "add_stakeholders")
            count += sum(len(situation.named(t, {})) or 1 for targets in added for t in targets)
    return count


def _finding(
    staffing: Staffing, place: Place, situation: Situation, pool: Pool, filled: int, for_all: bool, sure: Present
) -> Finding:
    process, action, requester = staffing.process, pool.action, situation.request.requester
    absent = next((t for t in action.request_by if t.kind in _OF_THE_REQUEST and t not in sure), None)
    people = staffing.people
    name = people.display(requester)
    if absent and absent.kind == "field":
        why = f"{field_label(process, absent.key)} may be blank by then"
        fix = "Require that field earlier, or name someone else as well."
    elif absent:
        why = f"a request can get there without anybody having decided {state_label(process, absent.key)}"
        fix = "Name someone else as well."
    elif MANAGER in action.by and not situation.active_people((MANAGER,)):
        why = f"{name}, who can start a request, has no manager"
        fix = "Give everyone who can start a request a manager, or name someone else as well."
    else:
        why = f"only {counted(filled, 'person', 'people')} can do it" if filled else "nobody can do it"
        why = why if staffing.is_real else f"among the test people {why}"
        why += "" if for_all else f" when {name} is the requester"
        why += ", as nobody gives two of the votes that it needs" if len(pool) >= pool.seats else ""
        groups = list_of(group_labels(process, [target.key for target in action.by if target.kind == "group"][:1]))
        add = f"{'people' if staffing.is_real else 'test people'}{groups and f' to {groups}'}"
        mend = "name someone else as well" if all(target.kind == "user" for target in action.by) else f"add {add}"
        fix = f"Add {add}, or ask for fewer." if for_all else f"Nobody decides their own request, so {mend}."
    needed = action_words(process, action, lambda user: people.display(people.spelling(user) or user))
    message = f"{place_words(process, place)} needs {needed}. Yet {why}."
    return Finding("too_few_people", "warning", place, message, fix)
