"""Why a request cannot go on, in terms of the people who are missing and where they are added."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.definition.compiled import Outcome
from engine.definition.targets import Manager, Managers, Target
from engine.definition.targets.target import KeptIn
from engine.definition.words.parts import field_label, referent_label
from engine.messages import say, say_count, sentences
from engine.run.refusal import Refusal
from engine.run.seats.eligibility import Pool, tallies, waiting
from engine.run.seats.people import manager_circles
from engine.run.situation import Situation
from engine.run.standing.dead_ends import dead_end
from engine.run.view.hiding import IN_THE_WAY, NOTHING, Hidden, refusal_without
from engine.run.view.names import names


class Gap(NamedTuple):
    sentence: str
    mended_in: KeptIn = "request"
    lacks: Literal["people", "a_way", "stand_in"] = "people"


def gaps(situation: Situation, stuck: bool, reader: str, hidden: Hidden = NOTHING) -> list[Gap]:
    """Of one visit. Also for one that is not stuck, where one of its awaited outcomes lacks people."""
    if situation.request.visit.parked and stuck:
        return [Gap(say("An automatic step was stopped, as it would send the request round for ever."))]
    if situation.request.status != "open":
        return []
    counts = {outcome: tally for outcome, tally in tallies(situation).items() if not outcome.everywhere}
    wanted = [tally for outcome, tally in counts.items() if outcome.awaited] or list(counts.values()) * stuck
    pools = [pool for tally in wanted for pool in tally.pools]
    short = ((pool, target) for pool in pools if len(pool) < pool.seats for target in pool.action.by)
    found = list(dict.fromkeys(_lack_of_people(situation, pool, target) for pool, target in short))
    found += _in_the_line(situation) if stuck else ()
    for outcome in counts:
        if (refusal := dead_end(situation, outcome)) and (stuck or (outcome.awaited and refusal.code != "no_route")):
            found.append(_dead_end_gap(situation, outcome, refusal_without(hidden, refusal)))
    found += _without_stand_ins(situation, pools, reader)
    if found or not stuck:
        return found
    for track in situation.state.tracks:
        if not (track.start or track.disabled):
            return [Gap(say("The track %(track)s has no start state.", track=track.label))]
    if not wanted:
        return [Gap(say("%(state)s has no outcome left that anyone could choose.", state=situation.state.label))]
    if len(set(situation.request.visit.votes.values())) > 1:
        return [Gap(say("The votes are split, so no outcome can have enough. A voter can choose again."))]
    return [Gap(say("Each vote must come from a different person, and too few people may vote."), "group")]


def _lack_of_people(situation: Situation, pool: Pool, target: Target) -> Gap:
    process = situation.process
    if blank := target.blank_field(situation.request.data):
        parts = {"group": referent_label(process, target), "field": field_label(process, blank)}
        return Gap(say("Who in %(group)s decides depends on %(field)s, which is blank.", **parts))
    return Gap(_why_too_few(situation, pool, target), target.kept_in)


def _in_the_line(situation: Situation) -> Iterator[Gap]:
    """Why the managers in a line run out."""
    request, people, line = situation.request, situation.people, situation.state.line
    if line is None or not any(target.kept_in == "manager" for target in line.targets):
        return
    if request.requester not in people.managers:
        yield Gap(Manager().why_nobody("", people.display(request.requester)), "manager")
    elif Managers() in line.targets:
        for circle in manager_circles(people.managers, [request.requester]):
            sentence = say(
                "The line ends where the managers go round in a circle: %(names)s.", names=names(people, circle)
            )
            yield Gap(sentence, "manager")


def _dead_end_gap(situation: Situation, outcome: Outcome, refusal: Refusal) -> Gap:
    if refusal.about:
        parts = {"outcome": outcome.label, "field": field_label(situation.process, refusal.about)}
        sentence = say("%(outcome)s needs %(field)s, which is blank, and nobody can fill it in here.", **parts)
        return Gap(sentence, lacks="a_way")
    if refusal.message is IN_THE_WAY:
        return Gap(refusal.message, lacks="a_way")
    lacks_manager = refusal.code == "missing_value" and situation.request.requester not in situation.people.managers
    return Gap(refusal.message, "manager" if lacks_manager else "request", "a_way")


def _without_stand_ins(situation: Situation, pools: list[Pool], reader: str) -> Iterator[Gap]:
    """Those waited for who are away, and whose stand-in cannot take their seat here. The reader is here after all."""
    people = situation.people
    away = [each for each in people.absences if each.covers(situation.now) and any(each.person in p for p in pools)]
    seats = waiting(situation).seats - {reader} if away else ()
    for person, stand_in, _, _ in away:
        if person in seats and not any(pool.admits(person, stand_in) for pool in pools):
            name = people.display(stand_in)
            if stand_in not in people.active:
                why = say("Their stand-in %(name)s is deactivated.", name=name)
            elif stand_in == situation.request.requester:
                why = say("Their stand-in %(name)s is the requester, who cannot decide their own request.", name=name)
            else:
                why = say("Their stand-in %(name)s is excluded from this decision.", name=name)
            yield Gap(sentences(say("%(who)s is away.", who=people.display(person)), why), lacks="stand_in")


def _why_too_few(situation: Situation, pool: Pool, target: Target) -> str:
    request, people, label = situation.request, situation.people, referent_label(situation.process, target)
    named = target.people(situation, request.data)
    if not named:
        return target.why_nobody(label, people.display(request.requester))
    active = named & people.active
    able = [person for person in active if person in pool]
    barred = active.difference(able)
    parts = {
        "target": target.words_in_full(label),
        "able": names(people, able),
        "others": names(people, barred or named),
    }
    if not active:
        return say("It needs %(target)s, but there is no active account for %(others)s.", **parts)
    if barred == active == {request.requester}:
        return say("It needs %(target)s, but that is only %(others)s, and nobody decides their own request.", **parts)
    parts["seats"] = say_count("%(count)s person", "%(count)s people", pool.seats)
    if not able:
        return say("It needs %(seats)s from %(target)s, but %(others)s may not.", **parts)
    if not barred:
        return say("It needs %(seats)s from %(target)s, but only %(able)s can decide here.", **parts)
    return say("It needs %(seats)s from %(target)s, but only %(able)s can decide here and %(others)s may not.", **parts)
