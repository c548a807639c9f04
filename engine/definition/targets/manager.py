"""The one kind of target that depends both on the request and on the site."""

from collections.abc import Iterable
from typing import Any

from engine.definition.targets import audiences
from engine.definition.targets.given import Data, Names, People, Situation
from engine.definition.targets.target import NOBODY, Problem, Target
from engine.messages import say


class Manager(Target):
    kind, kept_in = "manager", "manager"
    is_known_at_start = is_one_person = is_unknown_when_empty = stands_in_line = True

    def people(self, situation: Situation, data: Data) -> Names:
        manager = situation.people.managers.get(situation.request.requester)
        return frozenset((manager,)) if manager else NOBODY

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        return (audiences.manager_of(situation.request.requester),)

    def audiences_in_line(self, situation: Situation, left_out: Names) -> tuple[Iterable[str], bool]:
        return (audiences.manager_of(situation.request.requester),), False

    def words(self, label: str) -> str:
        return say("the requester’s manager")

    def why_nobody(self, label: str, requester: str) -> str:
        return say("%(requester)s has no manager.", requester=requester)

    def possible_absence(self, label: str, requester: str) -> Problem:
        return Problem(
            say("Yet %(requester)s, who can start a request, has no manager.", requester=requester),
            say("Give everyone who can start a request a manager, or name someone else as well."),
        )

    def changes_to_name(self, person: str, people: People, requester: str) -> dict[str, Any]:
        return {"managers": {**people.managers, requester: person}}
