"""Casting a vote: in whose seat, and whether it completes the outcome."""

from operator import countOf

from engine.definition.compiled import Outcome
from engine.definition.words.parts import who_words
from engine.run.history.events import MAX_ELIGIBLE_NAMED, Eligible
from engine.run.moving.moves import Verdict
from engine.run.refusal import Refusal
from engine.run.request import Data, Request
from engine.run.seats.eligibility import Pool, pools_of, seats_open_to
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.turn import Turn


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

    def cast(self, turn: Turn) -> Verdict | None:
        """Record the vote. There is a verdict if it completes the outcome."""
        request, actor, pools, alone = turn.request, self._actor, self._pools, self._alone is not None
        if not request.votes and (alone or (len(pools) == 1 and pools[0].seats == 1)):
            request.past_voters |= {self.seat}
            self._note_stand_in(turn)
            return self._verdict(frozenset((self.seat,)), frozenset((actor, self.seat)))
        for seat in [seat for seat, person in request.stand_ins.items() if person == actor]:
            turn.withdraw_vote(seat)
        if actor in request.votes and actor not in request.stand_ins:
            turn.withdraw_vote(actor)
        if len(self._seats) > 1 and not alone:
            self.seat = min(self._seats, key=lambda seat: (self._missing_with(request, seat), seat in request.votes))
        if self.seat in request.votes:
            turn.withdraw_vote(self.seat)
        request.votes = {**request.votes, self.seat: self._outcome.key}
        if self.seat != actor:
            request.stand_ins = {**request.stand_ins, self.seat: actor}
        self._note_stand_in(turn)
        if not alone and not _enough_votes(request, self._outcome, max(pool.seats for pool in pools)):
            return None
        tally = Tally.of(request, self._outcome.key, pools)
        if not (alone or tally.complete):
            return None
        seats = tally.counted | {self.seat}
        return self._verdict(seats, seats.union(person for seat, person in request.stand_ins.items() if seat in seats))

    def _note_stand_in(self, turn: Turn) -> None:
        if self.seat != self._actor:
            before = turn.request.stood_in
            turn.request.stood_in = {**before, self._actor: {**before.get(self._actor, {}), self.seat: turn.now}}

    def _verdict(self, seats: frozenset[str], deciders: frozenset[str]) -> Verdict:
        eligible = [_eligible(pool, seats) for pool in self._pools]
        if self._alone is not None:
            eligible.append({**_eligible(self._alone, seats), "takes": "alone"})
        return Verdict(deciders, tuple(eligible))

    def _missing_with(self, request: Request, seat: str) -> int:
        voters = {holder for holder, vote in request.votes.items() if vote == self._outcome.key} | {seat}
        return sum(Tally(self._pools, voters, {**request.stand_ins, seat: self._actor}).missing)


def _eligible(pool: Pool, voters: frozenset[str]) -> Eligible:
    count = len(pool)
    people = pool if count <= MAX_ELIGIBLE_NAMED else (seat for seat in voters if seat in pool)
    return {"action": pool.action.key, "takes": pool.action.count, "count": count, "people": tuple(sorted(people))}


def _enough_votes(request: Request, outcome: Outcome, seats: int) -> bool:
    """A quick bound, which spares all but the last votes of a large ballot the full count."""
    return len(request.votes) >= seats and countOf(request.votes.values(), outcome.key) >= seats


def _why_not(situation: Situation, actor: str, outcome: Outcome, pools: list[Pool]) -> str:
    request, who = situation.request, who_words(situation.process, outcome)
    if actor in request.handed:
        return f"Your seat here was handed to {situation.people.display(request.handed[actor])}."
    if actor == request.requester and not any(pool.action.own_requests for pool in pools):
        named = (situation.named(target, request.data) for pool in pools for target in pool.action.by)
        if any(actor in people for people in named):
            return f"Nobody decides their own request. {outcome.label} needs someone else: {who}."
    for seat in situation.people.stood_in_for(actor, situation.now):
        if any(pool.admits(seat, actor) for pool in pools):
            return f"A stand-in acts only in what waits, and this does not wait for {situation.people.display(seat)}."
    return f"{outcome.label} is decided by {who}."
