"""For some requester an action has fewer eligible people than it needs."""

from collections.abc import Iterable, Iterator
from itertools import islice

from engine.checks.finding import Finding
from engine.checks.support import lines
from engine.checks.support.presence import Present, surely_present, when_deciding
from engine.checks.support.staffing import Staffing
from engine.checks.support.value_cases import Case, case_words, cases
from engine.definition.compiled import Action, Outcome, Process, State
from engine.definition.matrix import Matrix
from engine.definition.spec.places import Place
from engine.definition.targets import Admins, InField, Stakeholders, Turn
from engine.definition.words.parts import (
    action_words,
    place_words,
    referent_label,
    target_words,
)
from engine.messages import list_of, say, say_count, sentences
from engine.run.request import NOBODY, Data, with_values
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_states, place_of


def findings(staffing: Staffing) -> Iterator[Finding]:
    """One finding for each set of seats, at the first outcome that needs them."""
    process, turn = staffing.process, Turn()
    present: dict[str, Present] | None = None
    settled: set[tuple[tuple[Action, ...], Present]] = set()
    reported: set[tuple[Action, ...]] = set()
    yield from _strays(staffing) if staffing.is_real else ()
    yield from lines.shortages(staffing) if process.has_lines else ()
    for state in enabled_states(process):
        for outcome in state.while_open.values():
            if outcome.actions in reported or any(turn in action.by for action in outcome.actions):
                continue
            by = [target for action in outcome.actions for target in action.request_by if target.refers_to]
            sure = frozenset([*(t for t in by if not t.per), *(InField(key) for t in by for key in t.per)])
            if sure:
                present = surely_present(process) if present is None else present
                sure &= when_deciding(process, state, outcome, present.get(state.key, sure))
            if (outcome.actions, sure) in settled or not all(_is_defined(process, a) for a in outcome.actions):
                continue
            if any(target.per for target in by):
                unmet: list[Situation] = []
                if finding := _for_some_values(staffing, state, outcome, sure, unmet):
                    reported.add(outcome.actions)
                    yield finding
                elif not unmet:
                    settled.add((outcome.actions, sure))
                continue
            short = list(_shortages(staffing, state, outcome, sure, staffing.requesters(outcome.actions), {}))
            if met := next((each for each in short if staffing.may_meet(each[0], outcome)), None):
                reported.add(outcome.actions)
                for_all = len(short) == len(staffing.requesters(outcome.actions))
                yield _finding(staffing, place_of(state, outcome), *met, for_all, sure)
            elif not short:
                settled.add((outcome.actions, sure))


def _is_defined(process: Process, action: Action) -> bool:
    """What is unknown or wrong has its own finding."""
    wrong = (not each.is_defined(process) or each.misfit(process, "") or each in action.not_by for each in action.by)
    return bool(action.by) and not any(wrong)


def _shortages(
    staffing: Staffing, state: State, outcome: Outcome, sure: Present, requesters: Iterable[str], data: Data
) -> Iterator[tuple[Situation, Pool, int]]:
    """For each kind of requester who runs short: the pool, and how many of its seats can be filled."""
    if [action.by for action in outcome.actions if not action.key] == [(Admins(),)] and staffing.people.admins:
        return  # A process that names nobody is being tried out by its one admin.
    for requester in requesters:
        situation = staffing.situation(requester, state, data)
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


def _for_some_values(
    staffing: Staffing, state: State, outcome: Outcome, sure: Present, unmet: list[Situation]
) -> Finding | None:
    """For an outcome that needs a group with `per`. It tells of the gravest kind of shortage.

    `unmet` gets the requests that would be short of people, but never get here.
    """
    process = staffing.process
    targets = list(dict.fromkeys(target for action in outcome.actions for target in action.by if target.per))
    keys = list(dict.fromkeys(key for target in targets for key in target.per))
    if not all(key in process.fields and process.fields[key].is_single_choice for key in keys):
        return None
    staffing, usual = staffing.knowing(keys), staffing.requesters(outcome.actions)

    def first(data: Data, requesters: Iterable[str]) -> tuple[Situation, Pool, int] | None:
        for short in _shortages(staffing, state, outcome, sure, requesters, data):
            if staffing.may_meet(short[0], outcome):
                return short
            unmet.append(short[0])
        return None

    found: dict[int, tuple[Pool, list[Case]]] = {}
    every = list(cases(process, staffing.people, targets, staffing.tests))
    for case in every:
        members = staffing.situation("", state).all_named(tuple(targets), case.data)
        if met := first(case.data, [*usual, *sorted(staffing.starters_among(members))[:1]]):
            situation, pool, filled = met
            kind = 1 + (situation.request.requester in members) if members & staffing.people.active or filled else 0
            if not any(target.per for target in pool.action.by):
                return _finding(staffing, place_of(state, outcome), *met, False, sure)
            found.setdefault(kind, (pool, []))[1].append(case)
    for key in (key for key in keys if InField(key) not in sure and every and not (found.keys() - {2})):
        if met := first({other: value for other, value in every[0].data.items() if other != key}, usual):
            why, fix = InField(key).possible_absence(process.fields[key].label, "")
            return _shortage(staffing, place_of(state, outcome), met[1].action, why, fix)
    if not found:
        return None
    pool, lacking = found[min(found)]
    values = {"values": case_words(lacking)}
    why = (
        say("Yet nobody can do it for %(values)s.", **values),
        say("Yet too few people can do it for %(values)s.", **values),
        say("Yet too few people can do it for %(values)s when one of them is the requester.", **values),
    )[min(found)]
    why = sentences(why, "" if staffing.is_real else say("This goes by the test people."))
    return _shortage(staffing, place_of(state, outcome), pool.action, why, _more_people(staffing, pool.action))


def _strays(staffing: Staffing) -> Iterator[Finding]:
    for matrix in (Matrix(staffing.process, key) for key in staffing.process.groups):
        if strays := sorted(map(matrix.words, filter(matrix.is_stray, matrix.own(staffing.people.groups)))):
            parts = {"group": matrix.label, "values": list_of(strays, most=10)}
            why = say("%(group)s has members for values that it is no longer kept per: %(values)s.", **parts)
            fix = say("Under People, give them the values that took their place, or remove them.")
            yield Finding("too_few_people", "warning", Place("group", matrix.key), why, fix)


def _exclude_the_most(situation: Situation, outcome: Outcome) -> None:
    """Let those whom a request can exclude be people who were needed."""
    request, process = situation.request, situation.process
    for action in outcome.actions:
        for target in action.request_not_by:
            needed = Pool(situation, action)
            if target.field and len(needed):
                field = process.fields.get(target.key)
                named = field.convert(min(needed)) if field and field.names_people else None
                request.data = with_values({}, {target.key: named, **request.data})
            elif target.state and target.is_defined(process):
                ways = (_deciders_among(needed, situation, o) for o in process.states[target.key].outcomes.values())
                request.deciders = {target.key: max(ways, key=len, default=NOBODY), **request.deciders}


def _is_gone_on_from(outcome: Outcome) -> bool:
    """Whether a request can still need anyone after it."""
    return bool(outcome.options or (outcome.ends and outcome.track)) and not outcome.disabled


def _deciders_among(needed: Pool, situation: Situation, outcome: Outcome) -> frozenset[str]:
    pools = pools_of(situation, outcome) if _is_gone_on_from(outcome) else []
    return NOBODY.union(*(sorted(set(pool).intersection(needed))[: pool.seats] for pool in pools))


def _brought_by_the_request(situation: Situation, action: Action, sure: Present) -> int:
    process, count = situation.process, 0
    for target in action.request_by:
        if target in sure and target.field:
            count += process.fields[target.field].min or 1
        elif target in sure:
            ways = (o for o in process.states[target.key].outcomes.values() if _is_gone_on_from(o))
            count += min((max(1, sum(pool.seats for pool in pools_of(situation, o))) for o in ways), default=1)
        elif target == Stakeholders():
            added = (activity.to for activity in process.activities.values() if activity.type == "add_stakeholders")
            count += sum(len(situation.named(t, {})) or 1 for targets in added for t in targets)
    return count


def _finding(
    staffing: Staffing, place: Place, situation: Situation, pool: Pool, filled: int, for_all: bool, sure: Present
) -> Finding:
    process, people, action = staffing.process, staffing.people, pool.action
    name = people.display(situation.request.requester)
    absent = [target for target in action.request_by if target.refers_to and target not in sure]
    absent += (target for target in action.by if target.kept_in == "manager" and not situation.active_people((target,)))
    why, fix = next(filter(None, (t.possible_absence(referent_label(process, t), name) for t in absent)), ("", ""))
    if not why:
        why = sentences(
            _how_few(filled, "" if for_all else name),
            say("Nobody gives two of the votes that it needs.") if len(pool) >= pool.seats else "",
            "" if staffing.is_real else say("This goes by the test people."),
        )
        fix = sentences(
            "" if for_all else say("Nobody decides their own request."),
            _more_people(staffing, action),
            say("Or ask for fewer.") if pool.seats > 1 or len(pool) >= pool.seats else "",
        )
    return _shortage(staffing, place, action, why, fix)


def _how_few(filled: int, requester: str) -> str:
    """Without a requester, it holds whoever that is."""
    if requester and filled:
        return say("Yet too few people can do it when %(name)s is the requester.", name=requester)
    if requester:
        return say("Yet nobody can do it when %(name)s is the requester.", name=requester)
    only = say_count("Yet only %(count)s person can do it.", "Yet only %(count)s people can do it.", filled)
    return only if filled else say("Yet nobody can do it.")


def _shortage(staffing: Staffing, place: Place, action: Action, why: str, fix: str) -> Finding:
    process, people = staffing.process, staffing.people
    needed = action_words(process, action, lambda user: people.display(people.spelling(user) or user))
    need = say("%(place)s needs %(people)s.", place=place_words(process, place), people=needed)
    return Finding("too_few_people", "warning", place, sentences(need, why), fix)


def _more_people(staffing: Staffing, action: Action) -> str:
    team = next((target_words(staffing.process, target) for target in action.by if target.has_members), None)
    if team is None:
        return say("Name someone else as well.")
    return (
        say("Add people to %(team)s.", team=team)
        if staffing.is_real
        else say("Add test people to %(team)s.", team=team)
    )
