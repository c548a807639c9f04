"""Casting a vote: in whose seat, and whether it completes the outcome."""

from operator import countOf

from engine.definition.compiled import Outcome
from engine.definition.wording import who_words
from engine.run.eligibility import Pool, pools_of, seats_open_to
from engine.run.refusal import Refusal
from engine.run.request import Data, Request
from engine.run.situation import Situation
from engine.run.tally import Tally
from engine.run.turn import Turn


class Ballot:
    """One person's right to vote for one outcome, judged before the command changes anything."""

    __slots__ = ("_actor", "_alone", "_outcome", "_pools", "_seats", "seat")

    def __init__(self, situation: Situation, actor: str, outcome: Outcome, changed: Data | None) -> None:
        self._actor, self._outcome = actor, outcome
        self._pools = pools_of(situation, outcome, changed)
        alone = outcome.also_by and seats_open_to(situation, actor, [Pool(situation, outcome.also_by, changed)])
        self._alone = bool(alone)
        self._seats = alone or seats_open_to(situation, actor, self._pools)
        if not self._seats:
            raise Refusal("not_allowed", _why_not(situation, actor, outcome, self._pools))
        self.seat = self._seats[0]

    def cast(self, turn: Turn) -> frozenset[str] | None:
        """Record the vote. If it completes the outcome, give everyone whose vote counted."""
        request, actor, pools = turn.request, self._actor, self._pools
        if not request.votes and (self._alone or (len(pools) == 1 and pools[0].seats == 1)):
            return frozenset((actor, self.seat))
        for seat in [seat for seat, person in request.stand_ins.items() if person == actor]:
            turn.withdraw_vote(seat)
        if actor in request.votes and actor not in request.stand_ins:
            turn.withdraw_vote(actor)
        if len(self._seats) > 1 and not self._alone:
            self.seat = min(self._seats, key=lambda seat: (self._missing_with(request, seat), seat in request.votes))
        if self.seat in request.votes:
            turn.withdraw_vote(self.seat)
        request.votes = {**request.votes, self.seat: self._outcome.key}
        if self.seat != actor:
            request.stand_ins = {**request.stand_ins, self.seat: actor}
        if not self._alone and not _enough_votes(request, self._outcome, max(pool.seats for pool in pools)):
            return None
        tally = Tally.of(request, self._outcome.key, pools)
        if not (self._alone or tally.complete):
            return None
        seats = tally.counted | {self.seat}
        return seats.union(person for seat, person in request.stand_ins.items() if seat in seats)

    def _missing_with(self, request: Request, seat: str) -> int:
        voters = {holder for holder, vote in request.votes.items() if vote == self._outcome.key} | {seat}
        return sum(Tally(self._pools, voters, {**request.stand_ins, seat: self._actor}).missing)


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
    return f"{outcome.label} is decided by {who}."
