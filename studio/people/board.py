"""What the People tab shows."""

from dataclasses import replace
from typing import Any, NamedTuple

from flask import request

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.definition.words.parts import timer_words, who_words
from engine.formats.exporting.responsibilities import taken_in
from engine.messages import say, sentence_case
from engine.operations.people.members import roster
from engine.scenarios.playing.cast import cast_of
from studio.context import actor, site
from studio.display import page_of
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.outline import STATES_A_PAGE

MEMBERS_SHOWN = 30


class Removed(NamedTuple):
    """Someone who has just been taken out of the group or role at `address`, and whom one press puts back."""

    address: dict[str, str]
    name: str
    by_claim: bool = False


class Membership(NamedTuple):
    """A group, or the holders of a role. `address` says which, to the views that change it."""

    label: str
    address: dict[str, str]
    place: Place | None
    shown: list[tuple[str, str, bool]]  # name, display name, whether active
    total: int
    not_shown: int
    removed: Removed | None


def memberships_of(here: ProcessPage, removed: Removed | None = None) -> list[Membership]:
    people, testers = roster(site(), actor(), here.key)
    wanted = fold(request.args.get("q", "").strip())

    def membership(label: str, names: frozenset[str], place: Place | None = None, **address: str) -> Membership:
        gone = removed if removed and removed.address == address else None
        everyone = sorted(names | {gone.name} if gone else names)
        found = [name for name in everyone if wanted in fold(f"{name} {people.display(name)}")]
        shown = [(name, people.display(name), name in people.active) for name in found[:MEMBERS_SHOWN]]
        return Membership(label, address, place, shown, len(names), len(everyone) - len(shown), gone)

    groups = (
        membership(label, people.groups.get(fold(key), frozenset()), Place("group", key), group=key)
        for key, label in here.process.groups.items()
    )
    admins = membership(say("Process admins"), people.admins, role="admin")
    return [*groups, admins, membership(say("Testers"), testers, role="tester")]


def people_board(here: ProcessPage, _selected: Place | None) -> dict[str, Any]:
    process, memberships = here.process, memberships_of(here) if here.opened.rights.test else []
    page = page_of([state for state in process.states.values() if not state.disabled], STATES_A_PAGE)
    page = replace(page, items=[(state, rights) for state in page.items if (rights := _rights_in(process, state))])
    return {"memberships": memberships, "cast": cast_of(process), "page": page}


def _rights_in(process: Process, state: State) -> dict[str, list[str]]:
    """The outcomes of a state, by who takes them."""
    rights: dict[str, list[str]] = {}
    for outcome in taken_in(state):
        clock = timer_words(outcome) and say("automatically, %(when)s", when=timer_words(outcome))
        for who in filter(None, (who_words(process, outcome), clock)):
            rights.setdefault(sentence_case(who), []).append(outcome.label)
    return rights
