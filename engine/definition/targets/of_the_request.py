"""The kinds of target whose people the request itself holds, so that only a command changes them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.definition.paths import is_path
from engine.definition.targets import audiences
from engine.definition.targets.given import Data, Names, Situation
from engine.definition.targets.target import NOBODY, Problem, Target
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.compiled import Process


class RequestTarget(Target):
    kept_in = "request"

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        return map(audiences.user, self.people(situation, data))


class Requester(RequestTarget):
    kind = "requester"
    is_known_at_start = is_one_person = True

    def people(self, situation: Situation, data: Data) -> Names:
        return frozenset((situation.request.requester,))

    def words(self, label: str) -> str:
        return say("the requester")


class Stakeholders(RequestTarget):
    kind = "stakeholders"
    is_varied_by_search = False

    def people(self, situation: Situation, data: Data) -> Names:
        return situation.request.stakeholders

    def words(self, label: str) -> str:
        return say("the stakeholders")


class InField(RequestTarget):
    kind, refers_to = "field", "field"
    is_unknown_when_empty = stands_in_line = True

    def people(self, situation: Situation, data: Data) -> Names:
        field = situation.process.fields.get(self.key)
        return field.people_in(data.get(self.key)) if field else NOBODY

    def people_in_order(self, situation: Situation, data: Data) -> Iterable[str]:
        field = situation.process.fields.get(self.key)
        return field.people_in_order(data.get(self.key)) if field else ()

    def addresses(self, situation: Situation, data: Data) -> frozenset[str]:
        field = situation.process.fields.get(self.key)
        return field.addresses_in(data.get(self.key)) if field else NOBODY

    def misfit(self, process: "Process", place: str, for_email: bool = False) -> Problem | None:
        field = process.fields.find(self.key)
        if field is None or field.names_people or (for_email and field.holds_addresses):
            return None
        named = {"place": place, "field": field.label}
        problem = say("%(place)s looks for a person in %(field)s, which is not a person field.", **named)
        return Problem(problem, say("Choose a person field."))

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        """A picker leaves out those that are a misfit for it."""
        return map(cls, process.fields)

    def words(self, label: str) -> str:
        return say("the person in %(field)s", field=label)

    def why_nobody(self, label: str, requester: str) -> str:
        return say("It needs the person in %(field)s, but %(field)s is blank.", field=label)

    def why_unknown(self, label: str) -> str:
        return say("The way on depends on %(field)s, which is blank. It must be filled in first.", field=label)

    def possible_absence(self, label: str, requester: str) -> Problem:
        return Problem(
            say("Yet %(field)s may be blank by then.", field=label),
            say("Require that field earlier, or name someone else as well."),
        )


class Decider(RequestTarget):
    kind, refers_to, key_pattern = "decider", "state", "STATE"
    takes_key = staticmethod(is_path)

    def people(self, situation: Situation, data: Data) -> Names:
        return situation.request.deciders.get(self.key, NOBODY)

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        """A state with no outcomes may still get some. Where all are automatic, nobody ever decides."""
        for key, state in process.states.items():
            if any(each.actions for each in state.outcomes.values()) or not (state.outcomes or state.is_closing):
                yield cls(key)

    def words(self, label: str) -> str:
        return say("whoever decided %(state)s", state=label)

    def why_nobody(self, label: str, requester: str) -> str:
        return say("It needs whoever decided %(state)s, but no person decided %(state)s.", state=label)

    def possible_absence(self, label: str, requester: str) -> Problem:
        return Problem(
            say("Yet a request can get there without anybody having decided %(state)s.", state=label),
            say("Name someone else as well."),
        )


class Waiting(RequestTarget):
    kind = "waiting"
    is_only_for_email = True

    def people(self, situation: Situation, data: Data) -> Names:
        """They are known only once the step is over, when it adds them to the email."""
        return NOBODY

    def misfit(self, process: "Process", place: str, for_email: bool = False) -> Problem | None:
        message = say("%(place)s names whoever the request waits for, which only an email can do.", place=place)
        return None if for_email else Problem(message, say("Choose other people."))

    def words(self, label: str) -> str:
        return say("whoever it waits for")
