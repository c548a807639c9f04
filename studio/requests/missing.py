"""Why a request cannot go on, in terms of the people who are missing and where they are added."""

from typing import Literal, NamedTuple

from engine.definition.targets import Target
from engine.definition.wording import counted, field_label, join_words, sentence_case, state_label, target_words
from engine.run.eligibility import Pool, tallies
from engine.run.situation import Situation
from studio.deciding.timeline import names

# Where it is put right: a process's People tab, the requester's account, the site's users, or on the request itself.
Remedy = Literal["members", "manager", "users", "intervene"]


class Gap(NamedTuple):
    sentence: str
    remedy: Remedy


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
    if found or not stuck:
        return found
    if not wanted:
        return [Gap(f"{situation.state.label} has no outcome left that anyone could choose.", "intervene")]
    if len(set(situation.request.votes.values())) > 1:
        return [Gap("The votes are split, so no outcome can have enough. A voter can choose again.", "intervene")]
    return [Gap("Each seat takes a different person, and too few different people are eligible.", "members")]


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
    why = join_words(filter(None, (able, f"{names(people, barred)} may not" if barred else "")))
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
