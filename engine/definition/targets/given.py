"""What a target is handed to read. The step's own classes fit these, and cannot be imported from here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol

from engine.definition.keys import KeyMap

if TYPE_CHECKING:
    from engine.definition.compiled import Process, State

Data = Mapping[str, Any]
Names = frozenset[str]


class Parts(Protocol):
    """Of a process, which may still be being compiled."""

    groups: KeyMap[Any]
    per: dict[str, tuple[str, ...]]
    fields: KeyMap[Any]
    states: KeyMap[Any]


class People(Protocol):
    @property
    def active(self) -> Names: ...
    @property
    def admins(self) -> Names: ...
    @property
    def groups(self) -> Mapping[str, Names]: ...
    @property
    def managers(self) -> Mapping[str, str]: ...
    def members(self, group: str) -> Names: ...
    def spelling(self, name: str) -> str | None: ...


class Request(Protocol):
    requester: str
    data: Data
    stakeholders: Names
    deciders: Mapping[str, Names]


class Situation(Protocol):
    process: "Process"

    @property
    def request(self) -> Request: ...
    @property
    def people(self) -> People: ...
    @property
    def state(self) -> "State": ...
    def passed(self) -> Names: ...
    def turn(self) -> Names: ...
