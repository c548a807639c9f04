"""The kinds of target whose people a site keeps. Only a group `per` some field names others in each request."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from engine.definition.keys import fold, is_person_name
from engine.definition.targets import audiences
from engine.definition.targets.cells import cells_fitting
from engine.definition.targets.given import Data, Names, Parts, People, Situation
from engine.definition.targets.target import NOBODY, Target
from engine.messages import list_of, say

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


class Nobody(SiteTarget):
    """For a piece, which is not to be started by itself."""

    kind, kept_in = "nobody", "users"
    is_newer_word = is_only_for_starting = True

    def people_among(self, people: People) -> Names:
        return NOBODY

    def audience(self, process_id: int) -> str:
        return audiences.user("")

    def words(self, label: str) -> str:
        return say("nobody")

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        return ()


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

    def respelled(self, parts: Parts) -> Target:
        key = parts.groups.respell(self.key)
        if key not in parts.per:
            return Group(key)
        group = GroupPer(key)
        group.per = parts.per[key]
        group.field_labels = tuple(parts.fields[each].label if each in parts.fields else each for each in group.per)
        return group

    @classmethod
    def offered(cls, process: "Process") -> Iterable[Target]:
        return (cls(key).respelled(process) for key in process.groups)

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


class GroupPer(Group):
    """What a group that has `per` is compiled to: those of its members whose values fit the request's."""

    is_of_site = is_known_at_start = False
    field_labels: tuple[str, ...]

    def _cells(self, data: Data) -> tuple[str, ...]:
        values = tuple([(key, value) for key in self.per if isinstance(value := data.get(key), str)])
        return cells_fitting(self.key, values) if len(values) == len(self.per) else ()

    def people(self, situation: Situation, data: Data) -> Names:
        found = [names for cell in self._cells(data) if (names := situation.people.members(cell))]
        return found[0] if len(found) == 1 else NOBODY.union(*found)

    def people_among(self, people: People) -> Names:
        return NOBODY

    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        return [audiences.group(process_id, cell) for cell in self._cells(data)]

    def words(self, label: str) -> str:
        return say("%(group)s (per %(fields)s)", group=label, fields=list_of(self.field_labels))

    def words_in_full(self, label: str) -> str:
        return say("the group %(group)s for this %(fields)s", group=label, fields=list_of(self.field_labels))

    def why_nobody(self, label: str, requester: str) -> str:
        """It names no value, which the reader may not be allowed to see."""
        return say(
            "The group %(group)s has nobody for this %(fields)s.", group=label, fields=list_of(self.field_labels)
        )


class User(SiteTarget):
    kind, kept_in, refers_to, key_pattern = "user", "users", "user", "NAME"
    is_one_person = stands_in_line = True
    takes_key = staticmethod(is_person_name)

    def people_among(self, people: People) -> Names:
        return frozenset((people.spelling(self.key) or self.key,))

    def audience(self, process_id: int) -> str:
        return audiences.user(self.key)

    def words(self, label: str) -> str:
        return label
