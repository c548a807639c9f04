"""What the People tab shows."""

from dataclasses import replace
from typing import Any, NamedTuple

from flask import request

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.spec.places import Place
from engine.definition.words.parts import timer_words, who_words
from engine.formats.exporting.responsibilities import taken_in
from engine.messages import say, sentence_case
from engine.operations.people.members import placed_in, roster
from engine.operations.people.teams.naming import team_in
from engine.scenarios.playing.cast import cast_of
from studio.context import actor, site
from studio.display import page_of
from studio.editor.page.opening import ProcessPage
from studio.editor.tabs.outline import STATES_A_PAGE
from studio.people.grid import Chip, Grid, View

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
    shown: list[Chip]
    total: int  # of people, those of its teams included
    not_shown: int
    removed: Removed | None


def members_of(here: ProcessPage, removed: Removed | None = None) -> dict[str, Any]:
    """A group with `per` has a grid in place of a membership, and one that had `per` may have both."""
    people, testers = roster(site(), actor(), here.key)
    placed, wanted = placed_in(site(), actor(), here.key), fold(request.args.get("q", "").strip())

    def membership(label: str, chips: list[Chip], total: int, place: Place | None = None, **address: str) -> Membership:
        gone = removed if removed and removed.address == address else None
        if gone and all(chip.name != gone.name for chip in chips):
            chips = [*chips, Chip(gone.name, team_in(gone.name) or people.display(gone.name), False)]
        chips = sorted(chips, key=lambda chip: (team_in(chip.name) is None, chip.name))
        shown = [chip for chip in chips if wanted in fold(f"{chip.name} {chip.label}")][:MEMBERS_SHOWN]
        return Membership(label, address, place, shown, total, len(chips) - len(shown), gone)

    def role(label: str, names: frozenset[str], name: str) -> Membership:
        chips = [Chip(each, people.display(each), each in people.active) for each in names]
        return membership(label, chips, len(names), role=name)

    memberships, grids = [], []
    for key, label in here.process.groups.items():
        matrix, own = Matrix(here.process, key), placed[fold(key)]
        if matrix.fields or any(cell != fold(key) for cell, _ in own):
            grids.append(Grid(matrix, people, own, View()))
        if not matrix.fields:
            chips = [Chip.of(holder, people) for cell, holder in own if cell == fold(key)]
            memberships.append(membership(label, chips, len(people.members(key)), Place("group", key), group=key))
    roles = role(say("Process admins"), people.admins, "admin"), role(say("Testers"), testers, "tester")
    return {"memberships": [*memberships, *roles], "grids": grids}


def people_board(here: ProcessPage, _selected: Place | None) -> dict[str, Any]:
    process, members = here.process, members_of(here) if here.opened.rights.test else {}
    page = page_of([state for state in process.states.values() if not state.disabled], STATES_A_PAGE)
    page = replace(page, items=[(state, rights) for state in page.items if (rights := _rights_in(process, state))])
    return {**members, "cast": cast_of(process), "page": page}


def _rights_in(process: Process, state: State) -> dict[str, list[str]]:
    """The outcomes of a state, by who takes them."""
    rights: dict[str, list[str]] = {}
    for outcome in taken_in(state):
        clock = timer_words(outcome) and say("automatically, %(when)s", when=timer_words(outcome))
        for who in filter(None, (who_words(process, outcome), clock)):
            rights.setdefault(sentence_case(who), []).append(outcome.label)
    return rights
