"""Targets name people: `requester`, `group:FINANCE`, `decider:REVIEW`. Each kind is one class, listed here."""

from typing import Any

from engine.definition.keys import KeyMap, fold, is_key
from engine.definition.targets.manager import Manager as Manager
from engine.definition.targets.of_a_line import Managers as Managers
from engine.definition.targets.of_a_line import Turn as Turn
from engine.definition.targets.of_the_request import Decider as Decider
from engine.definition.targets.of_the_request import InField as InField
from engine.definition.targets.of_the_request import Requester as Requester
from engine.definition.targets.of_the_request import Stakeholders as Stakeholders
from engine.definition.targets.of_the_request import Waiting as Waiting
from engine.definition.targets.of_the_site import Admins as Admins
from engine.definition.targets.of_the_site import Anyone as Anyone
from engine.definition.targets.of_the_site import Group as Group
from engine.definition.targets.of_the_site import Nobody as Nobody
from engine.definition.targets.of_the_site import User as User
from engine.definition.targets.target import Target as Target
from engine.messages import list_of, say, sentences

# In the order in which a picker offers them.
TARGET_KINDS: dict[str, type[Target]] = {
    each.kind: each
    for each in (
        Group,
        Waiting,
        Anyone,
        Requester,
        Manager,
        Managers,
        Turn,
        Stakeholders,
        Admins,
        User,
        InField,
        Decider,
        Nobody,
    )
}
PLAIN_TARGETS = tuple(
    kind()
    for kind in TARGET_KINDS.values()
    if not (kind.refers_to or kind.is_only_for_email or kind.is_only_for_starting)
)
NEWER_WORDS = frozenset(name for name, kind in TARGET_KINDS.items() if kind.is_newer_word)


def as_target(text: str) -> Target | None:
    name, colon, key = text.partition(":")
    kind, key = TARGET_KINDS.get(fold(name.strip())), key.strip()
    return kind(key) if kind and (kind.takes_key(key) if kind.refers_to else not colon) else None


def as_older_target(text: str) -> Target | None:
    """Where a word may also be a name of the user's own, which the newer words must leave to them."""
    target = as_target(text)
    return None if target is None or target.is_newer_word else target


def subject_target(subject: str, fields: KeyMap[Any]) -> Target | None:
    """None if a test is about a field."""
    return None if fields.spelling(subject) else as_target(subject)


def read_target(text: str) -> Target:
    if target := as_target(text):
        return target
    keyed = (kind(kind.key_pattern) for kind in TARGET_KINDS.values() if kind.refers_to)
    patterns = list_of(map(str, (*PLAIN_TARGETS, *keyed)), "or")
    problem = say("“%(text)s” names nobody. Write %(targets)s.", text=text[:60], targets=patterns)
    hint = say("If it is a group, write group:%(key)s.", key=text) if is_key(text) and len(text) < 50 else None
    raise ValueError(sentences(problem, hint))
