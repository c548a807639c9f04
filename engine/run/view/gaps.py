"""Why a request cannot go on, in terms of the people who are missing and where they are added."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.definition.compiled import Outcome
from engine.definition.targets import Target
from engine.definition.words.parts import counted, field_label, state_label, target_words
from engine.messages import list_of, sentence_case
from engine.run.refusal import Refusal
from engine.run.seats.eligibility import Pool, tallies, waiting
from engine.run.situation import Situation
from engine.run.standing.dead_ends import dead_end
from engine.run.view.names import names

# Where it is put right: a process's People tab, the requester's account, the site's users, or on the request itself.
Remedy = Literal["members", "manager", "users", "intervene"]


class Gap(NamedTuple):
    sentence: str
    remedy: Remedy
    is_of_people: bool = True


def gaps(situation: Situation, stuck: bool) -> list[Gap]:
    """Also for a request that is not stuck, where one of its awaited outcomes lacks people."""
    if situation.request.parked and stuck:
        return [Gap("A timer was stopped, as it would send the request round in a circle for ever.", "intervene")]
    if situation.request.status != "open":
        return []
    counts = {outcome: tally for outcome, tally in tallies(situation).items() if not outcome.everywhere}
    wanted = [tally for outcome, tally in counts.items() if outcome.awaited] or list(counts.values()) * stuck
    short = (pool for tally in wanted for pool in tally.pools if len(pool) < pool.seats)
    found = list(dict.fromkeys(_gap(situation, pool, target) for pool in short for target in pool.action.by))
    for outcome in counts:
        if (refusal := dead_end(situation, outcome)) and (stuck or (outcome.awaited and refusal.code != "no_route")):
            found.append(_dead_end_gap(situation, outcome, refusal))
    found += _without_stand_ins(situation, [pool for tally in wanted for pool in tally.pools])
    if found or not stuck:
        return found
    if not wanted:
        return [Gap(f"{situation.state.label} has no outcome left that anyone could choose.", "intervene")]
    if len(set(situation.request.votes.values())) > 1:
        return [Gap("The votes are split, so no outcome can have enough. A voter can choose again.", "intervene")]
    return [Gap("Each seat takes a different person, and too few different people are eligible.", "members")]


def _dead_end_gap(situation: Situation, outcome: Outcome, refusal: Refusal) -> Gap:
    if refusal.about:
        field = field_label(situation.process, refusal.about)
        return Gap(
            f"{outcome.label} needs {field}, which is blank, and nobody can fill it in here.", "intervene", False
        )
    lacks_manager = refusal.code == "missing_value" and situation.request.requester not in situation.people.managers
    return Gap(refusal.message, "manager" if lacks_manager else "intervene", False)


def _without_stand_ins(situation: Situation, pools: list[Pool]) -> Iterator[Gap]:
    """Those waited for who are away, and whose stand-in cannot take their seat here."""
    people = situation.people
    away = [each for each in people.absences if each.covers(situation.now) and any(each.person in p for p in pools)]
    seats = waiting(situation).seats if away else ()
    for person, stand_in, _, _ in away:
        if person in seats and not any(pool.admits(person, stand_in) for pool in pools):
            if stand_in not in people.active:
                sentence = "{} is away, and their stand-in {} is deactivated."
            elif stand_in == situation.request.requester:
                sentence = "{} is away, and their stand-in {} is the requester, who cannot decide their own request."
            else:
                sentence = "{} is away, and their stand-in {} is excluded from this decision."
            yield Gap(sentence.format(people.display(person), people.display(stand_in)), "intervene")


def _gap(situation: Situation, pool: Pool, target: Target) -> Gap:
    request, people = situation.request, situation.people
    who = target_words(situation.process, target)
    who = f"the group {who}" if target.kind == "group" else who
    remedies: dict[str, Remedy] = {"group": "members", "admins": "members", "manager": "manager"}
    remedy = remedies.get(target.kind, "users" if target.kind in ("user", "anyone") else "intervene")
    named = situation.named(target, request.data)
    active = named & people.active
    eligible = [person for person in active if person in pool]
    if not named:
        return Gap(_nobody(situation, target, who), remedy)
    if not active:
        return Gap(f"It needs {who}, but there is no active account for {names(people, named)}.", remedy)
    if active == {request.requester} and not eligible:
        requester = people.display(request.requester)
        return Gap(f"It needs {who}, but that is only {requester}, and nobody decides their own request.", remedy)
    barred = active.difference(eligible)
    able = f"only {names(people, eligible)} can decide here" if eligible else ""
    why = list_of(filter(None, (able, f"{names(people, barred)} may not" if barred else "")))
    return Gap(f"It needs {counted(pool.seats, 'person', 'people')} from {who}, but {why}.", remedy)


def _nobody(situation: Situation, target: Target, who: str) -> str:
    process = situation.process
    match target.kind:
        case "manager":
            return f"{situation.people.display(situation.request.requester)} has no manager."
        case "group":
            return f"{sentence_case(who)} has no members."
        case "field":
            return f"It needs {who}, but {field_label(process, target.key)} is blank."
        case "decider":
            return f"It needs {who}, but no person decided {state_label(process, target.key)}."
    return f"It needs {who}, but there are none."
