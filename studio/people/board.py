"""What the People tab shows."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from flask import request

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.places import Place
from engine.definition.wording import sentence_case, timer_words, who_words
from engine.formats.responsibilities import taken_in
from engine.operations.people.members import roster
from engine.run.people import People
from engine.scenarios.cast import cast_of
from studio.context import actor, site
from studio.display import page_of
from studio.process.opening import ProcessPage
from studio.workspace.outline import STATES_A_PAGE

MEMBERS_SHOWN = 30


class Team(NamedTuple):
    """A group, or the holders of a role. `address` says which, to the views that change it."""

    label: str
    address: dict[str, str]
    place: Place | None
    shown: list[tuple[str, str, bool]]  # name, display name, whether active
    total: int


def _team(people: People, label: str, names: Iterable[str], place: Place | None = None, **address: str) -> Team:
    wanted, everyone = fold(request.args.get("q", "").strip()), sorted(names)
    found = (name for name in everyone if wanted in fold(f"{name} {people.display(name)}"))
    shown = [
        (name, people.display(name), name in people.active)
        for name, _ in zip(found, range(MEMBERS_SHOWN), strict=False)
    ]
    return Team(label, address, place, shown, len(everyone))


def people_board(here: ProcessPage, _selected: Place | None) -> dict[str, Any]:
    process, teams = here.process, []
    if here.opened.rights.test:
        people, testers = roster(site(), actor(), here.key)
        for key, label in process.groups.items():
            teams.append(_team(people, label, people.groups.get(fold(key), ()), Place("group", key), group=key))
        teams += [
            _team(people, "Process admins", people.admins, role="admin"),
            _team(people, "Testers", testers, role="tester"),
        ]
    page = page_of([state for state in process.states.values() if not state.disabled], STATES_A_PAGE)
    page = replace(page, items=[(state, rights) for state in page.items if (rights := _rights_in(process, state))])
    return {"teams": teams, "cast": cast_of(process), "page": page}


def _rights_in(process: Process, state: State) -> dict[str, list[str]]:
    """The outcomes of a state, by who takes them."""
    rights: dict[str, list[str]] = {}
    for outcome in taken_in(state):
        clock = timer_words(outcome) and f"the clock, {timer_words(outcome)}"
        for who in filter(None, (who_words(process, outcome), clock)):
            rights.setdefault(sentence_case(who), []).append(outcome.label)
    return rights
