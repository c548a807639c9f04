"""Everything that may be asked of a target. No code but a kind's own class tells it from the others by name."""

from abc import abstractmethod
from collections.abc import Iterable
from inspect import getmembers
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from engine.definition.keys import KeyMap, fold, is_key
from engine.definition.targets import audiences
from engine.definition.targets.given import Data, Names, Parts, People, Situation
from engine.messages import say

if TYPE_CHECKING:
    from engine.definition.compiled import Process

NOBODY: Names = frozenset()
KeptIn = Literal["group", "admins", "manager", "users", "request"]


class Problem(NamedTuple):
    message: str
    fix: str


class Target(tuple[str, str]):
    """A tuple and no ABC, because every decision hashes, compares and recognises targets, and that must stay quick."""

    key: str
    # The choice fields whose values say which of its people it names.
    per: tuple[str, ...] = ()
    kind: ClassVar[str]
    # Where its people are kept, and so where a lack of them is mended.
    kept_in: ClassVar[KeptIn]
    # What its key names, if it has one.
    refers_to: ClassVar[Literal["group", "field", "state", "user", ""]] = ""
    key_pattern: ClassVar[str] = "KEY"
    # It names the same people for every request.
    is_of_site: ClassVar[bool] = False
    # Its people follow from who the requester is, whatever happens to the request.
    is_known_at_start: ClassVar[bool] = False
    # It is known at the start, and names one person at most.
    is_one_person: ClassVar[bool] = False
    # It has members, whom a site adds and removes.
    has_members: ClassVar[bool] = False
    # While it names nobody, `in` and `not_in` with it are unknown.
    is_unknown_when_empty: ClassVar[bool] = False
    # A deactivated person whom it names is still somebody, so that no condition lets a request slip past them.
    keeps_deactivated: ClassVar[bool] = False
    # Each level has its own people for it.
    is_of_a_level: ClassVar[bool] = False
    is_only_for_email: ClassVar[bool] = False
    is_only_for_starting: ClassVar[bool] = False
    # Its people have an order, so a state's `line` may list it.
    stands_in_line: ClassVar[bool] = False
    # Older files may use its word for a field or a role, and then that is what it means.
    is_newer_word: ClassVar[bool] = False
    # The search can try every way in which its people overlap with another target's.
    is_varied_by_search: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        missing = [name for name, member in getmembers(cls) if getattr(member, "__isabstractmethod__", False)]
        if hasattr(cls, "kind") and (missing := missing + ["kept_in"] * (not hasattr(cls, "kept_in"))):
            raise TypeError(f"{cls.__name__} lacks {', '.join(missing)}")

    def __new__(cls, key: str = "") -> Self:
        target = super().__new__(cls, (cls.kind, key))
        target.key = key
        return target

    def __getnewargs__(self) -> tuple[str]:
        return (self.key,)

    def __str__(self) -> str:
        return f"{self.kind}:{self.key}" if self.key else self.kind

    # Its people.

    @abstractmethod
    def people(self, situation: Situation, data: Data) -> Names:
        """Whom it names in a request with this data, deactivated people included."""

    def people_among(self, people: People) -> Names:
        """Whom it names before there is a request."""
        return NOBODY

    def addresses(self, situation: Situation, data: Data) -> frozenset[str]:
        """Those outside the site whom an email to it reaches."""
        return NOBODY

    @abstractmethod
    def audiences(self, process_id: int, situation: Situation, data: Data) -> Iterable[str]:
        """Its terms in the index of requests. They must hold until the request's next command."""

    def people_in_order(self, situation: Situation, data: Data) -> Iterable[str]:
        return sorted(self.people(situation, data))

    def audiences_in_line(self, situation: Situation, left_out: Names) -> tuple[Iterable[str], bool]:
        """The terms of the first of its people who is not left out, and whether there is certain to be one."""
        names = self.people_in_order(situation, situation.request.data)
        first = next((name for name in names if fold(name) not in left_out), None)
        return ((audiences.user(first),), True) if first else ((), False)

    # What it refers to.

    @staticmethod
    def takes_key(text: str) -> bool:
        return is_key(text)

    @property
    def group(self) -> str | None:
        return self.key if self.refers_to == "group" else None

    @property
    def field(self) -> str | None:
        return self.key if self.refers_to == "field" else None

    @property
    def state(self) -> str | None:
        return self.key if self.refers_to == "state" else None

    @property
    def user(self) -> str | None:
        return self.key if self.refers_to == "user" else None

    @property
    def fields_read(self) -> tuple[str, ...]:
        return (self.key,) if self.field else self.per

    def blank_field(self, data: Data) -> str | None:
        """One of `per`. While there is one it names nobody, and `in` and `not_in` with it are unknown."""
        return next((key for key in self.per if key not in data), None)

    def _defined(self, parts: Parts) -> KeyMap[Any] | None:
        return {"group": parts.groups, "field": parts.fields, "state": parts.states}.get(self.refers_to)

    def respelled(self, parts: Parts) -> "Target":
        """With its key as the process spells it."""
        return type(self)(defined.respell(self.key)) if (defined := self._defined(parts)) else self

    def is_defined(self, parts: Parts) -> bool:
        defined = self._defined(parts)
        return defined is None or self.key in defined

    def misfit(self, process: "Process", place: str, for_email: bool = False) -> Problem | None:
        """Why it cannot name people in the place that has these words."""
        return None

    @classmethod
    def offered(cls, process: "Process") -> Iterable["Target"]:
        """Those of this kind that a picker lists."""
        return () if cls.refers_to else (cls(),)

    # Its words. `label` is that of what it refers to.

    @abstractmethod
    def words(self, label: str) -> str:
        """A noun phrase."""

    def words_in_full(self, label: str) -> str:
        """For a reader who may not know what sort of thing a label stands for."""
        return self.words(label)

    def briefly_among(self, others: str) -> str:
        """For an arrow, if it has shorter words than that it is among them."""
        return ""

    def why_nobody(self, label: str, requester: str) -> str:
        """For a request that waits for it."""
        return say("It needs %(people)s, but there are none.", people=self.words(label))

    def why_unknown(self, label: str) -> str:
        """For a decision that is refused because it names nobody."""
        return say("The way on depends on %(people)s, and there is none. Set one.", people=self.words(label))

    def possible_absence(self, label: str, requester: str) -> Problem | None:
        """For a check that cannot be sure that it will name somebody."""
        return None

    # Its test people.

    @property
    def role(self) -> str:
        """What to call a person who is made up to be one of its people. Blank if nobody can be."""
        return ""

    @property
    def test_person(self) -> dict[str, Any]:
        """The settings of such a person."""
        return {}

    def changes_to_name(self, person: str, people: People, requester: str) -> dict[str, Any]:
        """What must change in `people` for it to name this person. Empty if nothing there can."""
        return {}
