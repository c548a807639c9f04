"""The kinds of target that name the same people for every request."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from engine.definition.keys import fold, is_person_name
from engine.definition.targets import audiences
from engine.definition.targets.given import Data, Names, People, Situation
from engine.definition.targets.target import Target
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.compiled import Process


class SiteTarget(Target):
    is_of_site = is_known_at_start = True

    @abstractmethod
    def people_among(self, people: People) -> Names: ...

    @abstractmethod
    def audience(self, process_id: int) -> str: ...

    def people(self, situation: Situation, data: Data) -> Names:
        return self.people_among(situation.people)

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        return (self.audience(process_id),)


class Anyone(SiteTarget):
    kind, kept_in, role = "anyone", "users", "colleague"

    def people_among(self, people: People) -> Names:
        return people.active

    def audience(self, process_id: int) -> str:
        return audiences.ANYONE

    def words(self, label: str) -> str:
        return say("anyone")


class Admins(SiteTarget):
    kind, kept_in, role = "admins", "admins", "admin"
    has_members = True

    def people_among(self, people: People) -> Names:
        return people.admins

    def audience(self, process_id: int) -> str:
        return audiences.admins(process_id)

    def words(self, label: str) -> str:
        return say("the process admins")

    @property
    def test_person(self) -> dict[str, Any]:
        return {"admin": True}

    def changes_to_name(self, person: str, people: People, requester: str) -> dict[str, Any]:
        return {"admins": people.admins | {person}}


class Group(SiteTarget):
    kind, kept_in, refers_to = "group", "group", "group"
    has_members = True

    def people_among(self, people: People) -> Names:
        return people.members(self.key)

    def audience(self, process_id: int) -> str:
        return audiences.group(process_id, self.key)

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        return map(cls, process.groups)

    def words(self, label: str) -> str:
        return label

    def words_in_full(self, label: str) -> str:
        return say("the group %(group)s", group=label)

    def why_nobody(self, label: str, requester: str) -> str:
        return say("The group %(group)s has no members.", group=label)

    @property
    def role(self) -> str:
        return f"{self.key}_member"

    @property
    def test_person(self) -> dict[str, Any]:
        return {"groups": (self.key,)}

    def changes_to_name(self, person: str, people: People, requester: str) -> dict[str, Any]:
        others = {key: members for key, members in people.groups.items() if fold(key) != fold(self.key)}
        return {"groups": {**others, self.key: people.members(self.key) | {person}}}


class User(SiteTarget):
    kind, kept_in, refers_to, key_pattern = "user", "users", "user", "NAME"
    is_one_person = True
    takes_key = staticmethod(is_person_name)

    def people_among(self, people: People) -> Names:
        return frozenset((people.spelling(self.key) or self.key,))

    def audience(self, process_id: int) -> str:
        return audiences.user(self.key)

    def words(self, label: str) -> str:
        return label
