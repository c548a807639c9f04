"""The kinds of target that came with approval lines."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from engine.definition.keys import fold
from engine.definition.targets import audiences
from engine.definition.targets.given import Data, Names, Situation
from engine.definition.targets.manager import Manager
from engine.definition.targets.target import Target
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.compiled import Process


class Managers(Manager):
    """It lacks people when the requester has no manager, and that is told and mended alike."""

    kind = "managers"
    is_one_person, is_newer_word = False, True

    def people_in_order(self, situation: Situation, data: Data) -> Iterator[str]:
        managers, name, seen = situation.people.managers, situation.request.requester, set[str]()
        while (name := managers.get(name, "")) and name not in seen:
            seen.add(name)
            yield name

    def people(self, situation: Situation, data: Data) -> Names:
        return frozenset(self.people_in_order(situation, data))

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        return audiences.managers_of(situation.request.requester), audiences.SOME_MANAGERS

    def audiences_in_line(self, situation: Situation, left_out: Names) -> tuple[Iterable[str], bool]:
        """The first of a chain who is not left out manages the requester, or someone who is."""
        return map(audiences.manager_of, left_out | {fold(situation.request.requester)}), False

    def words(self, label: str) -> str:
        return say("the managers above the requester")


class Turn(Target):
    kind, kept_in = "turn", "request"
    is_unknown_when_empty = is_newer_word = keeps_deactivated = is_of_a_level = True

    def people(self, situation: Situation, data: Data) -> Names:
        """A command reads it before its own changes, so it goes by the request's data and not by `data`."""
        return situation.turn()

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        line = situation.state.line
        return line.audiences(situation, situation.passed()) if line else ()

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        return (cls(),) if process.has_lines else ()

    def words(self, label: str) -> str:
        return say("the current signer")

    def briefly_among(self, others: str) -> str:
        return say("signed by %(people)s", people=others)

    def why_nobody(self, label: str, requester: str) -> str:
        return say("It needs a signer, but nobody is left in the line.")

    def why_unknown(self, label: str) -> str:
        return say("The way on depends on whose turn it is, and it is nobody’s.")
