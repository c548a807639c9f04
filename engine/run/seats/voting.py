"""Casting a vote: in whose seat, and whether it completes the outcome."""

from operator import countOf

from engine.definition.compiled import Outcome
from engine.definition.words.parts import who_words
from engine.messages import say, sentences
from engine.run.history.events import MAX_ELIGIBLE_NAMED, Eligible
from engine.run.moving.moves import Verdict
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.seats.eligibility import Pool, pools_of, seats_open_to
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.view.hiding import hidden_fields, seats_give_away
from engine.run.visit import Visit
from engine.run.working_copy import WorkingCopy


class Ballot:
    """One person's right to vote for one outcome, judged before the command changes anything."""

    __slots__ = ("_actor", "_alone", "_outcome", "_pools", "_seats", "seat")

    def __init__(self, situation: Situation, actor: str, outcome: Outcome, changed: Data | None) -> None:
        self._actor, self._outcome = actor, outcome
        self._pools = pools_of(situation, outcome, changed)
        self._alone, self._seats = None, []
        if outcome.also_by:
            pool = Pool(situation, outcome.also_by, changed)
            self._seats = seats_open_to(situation, actor, [pool])
            self._alone = pool if self._seats else None
        self._seats = self._seats or seats_open_to(situation, actor, self._pools)
        if not self._seats:
            raise Refusal("not_allowed", _why_not(situation, actor, outcome, self._pools))
        self.seat = self._seats[0]

    def cast(self, work: WorkingCopy) -> Verdict | None:
        """Record the vote. There is a verdict if it completes the outcome."""
        request, actor, pools, alone = work.request, self._actor, self._pools, self._alone is not None
        if not request.visit.votes and (alone or (len(pools) == 1 and pools[0].seats == 1)):
            seats = deciders = frozenset((self.seat,))
            request.past_voters |= seats
            if self.seat != actor:
                self._note_stand_in(work)
                deciders |= {actor}
            return self._verdict(work, seats, deciders)
        for seat in [seat for seat, person in request.visit.stand_ins.items() if person == actor]:
            work.withdraw_vote(seat)
        if actor in request.visit.votes and actor not in request.visit.stand_ins:
            work.withdraw_vote(actor)
        if len(self._seats) > 1 and not alone:
            visit = request.visit
            self.seat = min(self._seats, key=lambda seat: (self._missing_with(visit, seat), seat in visit.votes))
        if self.seat in request.visit.votes:
            work.withdraw_vote(self.seat)
        request.visit = visit = request.visit.with_vote(self.seat, actor, self._outcome.key)
        if self.seat != actor:
            self._note_stand_in(work)
        if not alone and not _enough_votes(visit, self._outcome, max(pool.seats for pool in pools)):
            return None
        tally = Tally.of(visit, self._outcome.key, pools)
        if not (alone or tally.complete):
            return None
        seats = tally.counted | {self.seat}
        stand_ins = (person for seat, person in visit.stand_ins.items() if seat in seats)
        return self._verdict(work, seats, seats.union(stand_ins))

    def _note_stand_in(self, work: WorkingCopy) -> None:
        before = work.request.stood_in
        work.request.stood_in = {**before, self._actor: {**before.get(self._actor, {}), self.seat: work.now}}

    def _verdict(self, work: WorkingCopy, seats: frozenset[str], deciders: frozenset[str]) -> Verdict:
        if work.recorder:  # Who else could have voted is only for the history.
            return Verdict(deciders)
        eligible: tuple[Eligible, ...] = ()
        for pool in self._pools:
            eligible += (_eligible(pool, seats),)
        if self._alone is not None:
            eligible += ({**_eligible(self._alone, seats), "takes": "alone"},)
        return Verdict(deciders, eligible)

    def _missing_with(self, visit: Visit, seat: str) -> int:
        voters = {holder for holder, vote in visit.votes.items() if vote == self._outcome.key} | {seat}
        return sum(Tally(self._pools, voters, {**visit.stand_ins, seat: self._actor}).missing)


def _eligible(pool: Pool, voters: frozenset[str]) -> Eligible:
    count = len(pool)
    people = iter(pool) if count <= MAX_ELIGIBLE_NAMED else filter(pool.__contains__, voters)
    return {"action": pool.action.key, "takes": pool.action.count, "count": count, "people": tuple(sorted(people))}


def _enough_votes(visit: Visit, outcome: Outcome, seats: int) -> bool:
    """A quick bound, which spares all but the last votes of a large ballot the full count."""
    return len(visit.votes) >= seats and countOf(visit.votes.values(), outcome.key) >= seats


def _why_not(situation: Situation, actor: str, outcome: Outcome, pools: list[Pool]) -> str:
    request, display, who = situation.request, situation.people.display, who_words(situation.process, outcome)
    if actor in request.visit.handed:
        return say("Your seat here was handed to %(person)s.", person=display(request.visit.handed[actor]))
    if seats_give_away(hidden_fields(situation.unrecorded(), actor), situation.process, [outcome]):
        pools = []
    if actor == request.requester and not any(pool.action.own_requests for pool in pools):
        named = (situation.named(target, request.data) for pool in pools for target in pool.action.by)
        if any(actor in people for people in named):
            needs = say("%(outcome)s needs someone else: %(who)s.", outcome=outcome.label, who=who)
            return sentences(say("Nobody decides their own request."), needs)
    for seat in situation.people.stood_in_for(actor, situation.now):
        if any(pool.admits(seat, actor) for pool in pools):
            return say("A stand-in acts only in what waits, and this does not wait for %(name)s.", name=display(seat))
    return say("%(outcome)s is decided by %(who)s.", outcome=outcome.label, who=who)
