"""A group for each of 2,000 cost centres, and a line of 10 managers, against plain groups, among 20,000 people."""

import random
from itertools import pairwise
from statistics import median
from time import process_time

from sqlalchemy import insert, update

from benchmarks.sites import empty_site
from benchmarks.timing import print_table, seconds_of, shown
from engine.checks.reading import too_few_people
from engine.checks.support.staffing import Staffing
from engine.formats.process_file import read_document
from engine.operations.access import CONSOLE
from engine.operations.designs.file_publishing import publish_changed
from engine.operations.designs.processes import open_process
from engine.operations.people import members
from engine.operations.people.groups.pasting import paste_members
from engine.operations.people.teams.keeping import change_team, create_team
from engine.operations.requests import acting
from engine.operations.requests.searching import find_requests
from engine.store.tables.people import Account
from studio.people.grid import Grid, View

PEOPLE, CENTRES, REQUESTS, TURNS = 20_000, 2_000, 2_000, 100
CHOICES = [f"Centre {number}" for number in range(CENTRES)]
# How many cost centres each of these decides for. The controller decides for all.
OWNERS = {"person0": 5, "person1": 200, "person2": 0}
DEPTH = 10
CHAIN = [f"person{2**level}" for level in reversed(range(DEPTH))]


def _document(per):
    return read_document(
        f"""
format: 1
processes:
  P:
    fields: {{centre: {{type: choice, required: true, choices: [{", ".join(CHOICES)}]}}}}
    groups: {{OWNERS: {{{"per: centre" * per}}}}}
    states:
      BUDGET: {{kind: start, by: "group:OWNERS", outcomes: {{CONFIRMED: {{next: DONE}}}}}}
      DONE: {{kind: complete}}
""".encode()
    )


def _chain_document(is_line):
    """Ten signatures either way."""
    onward = "next: [next_in_line, {to: DONE, otherwise: true}]"
    states = [f"S0: {{kind: start, line: managers, outcomes: {{CONFIRMED: {{{onward}}}}}}}"]
    if not is_line:
        keys = [*(f"S{level}" for level in range(DEPTH)), "DONE"]
        states = [
            f'{key}: {{kind: {"normal" if level else "start"}, by: "group:{key}", '
            f"outcomes: {{CONFIRMED: {{next: {following}}}}}}}"
            for level, (key, following) in enumerate(pairwise(keys))
        ]
    intended = "intended: {finding: not_proved, why: It is timed}, "
    groups = ", ".join(f"S{level}" for level in range(DEPTH))
    process = f"{{{intended * is_line}groups: [{groups}], states: {{{', '.join(states)}, DONE: {{kind: complete}}}}}}"
    return read_document(f"{{format: 1, processes: {{P: {process}}}}}".encode())


def _furnish_chains(site, is_line):
    """Each manager has two reports, and the lowest have the rest. One chain has requests at each of its levels."""
    with site.database.write_session() as session:
        names = [f"person{number}" for number in range(1, PEOPLE + 1)]
        session.execute(
            insert(Account), [{"id": n, "name": name, "folded_name": name} for n, name in enumerate(names, 1)]
        )
        lowest = 2 ** (DEPTH - 1)
        managers = ((n, n // 2 if n < 2 * lowest else lowest + n % lowest) for n in range(2, PEOPLE + 1))
        session.execute(update(Account), [{"id": n, "manager_id": manager} for n, manager in managers])
    publish_changed(site, _chain_document(is_line))
    for level, name in enumerate(CHAIN):
        members.add_members(site, CONSOLE, "P", f"S{level}", [name])
    signers = [members.find_user(site, name) for name in CHAIN]
    requesters = [members.find_user(site, f"person{n}") for n in range(2 * lowest, PEOPLE, lowest)]
    for number in range(REQUESTS):
        started = acting.start(site, requesters[number % len(requesters)], "P")
        for signer in signers[: number % DEPTH]:
            acting.decide(site, signer, started.id, "CONFIRMED")


def _furnish(site, per):
    """Either way three people decide each request, and each of OWNERS has a full page and enough to decide."""
    with site.database.write_session() as session:
        names = [f"person{number}" for number in range(PEOPLE)]
        session.execute(insert(Account), [{"name": name, "folded_name": name} for name in names])
    publish_changed(site, _document(per))
    create_team(site, CONSOLE, "Controllers", ["person2"])
    rows = [f"{choice}\tperson{100 + number}" for number, choice in enumerate(CHOICES)] + ["*\tteam:Controllers"]
    rows += (f"{choice}\t{name}" for name, count in OWNERS.items() for choice in CHOICES[-count:] * bool(count))
    if per:
        pasting = seconds_of(lambda: paste_members(site, CONSOLE, "P", "OWNERS", "\n".join(rows)))
    else:
        pasting = members.add_members(site, CONSOLE, "P", "OWNERS", ["person0", "person1", "team:Controllers"])
    chance, requester = random.Random(1), members.find_user(site, names[-1])
    for number in range(REQUESTS):
        centre = chance.choice(CHOICES[-5:] if number % 4 == 0 else CHOICES)
        acting.start(site, requester, "P", data={"centre": centre})
    return pasting


def _processor_seconds(call):
    began = process_time()
    call()
    return process_time() - began


def _costs(sites, name, whose):
    """The sites take turns, so that a busy machine slows both alike."""
    inbox, decision = [[], []], [[], []]
    actors = [members.find_user(site, name) for site in sites]
    for _ in range(TURNS):
        for at, (site, actor) in enumerate(zip(sites, actors, strict=True)):
            page = []
            inbox[at].append(_processor_seconds(lambda: page.extend(find_requests(site, actor, "waiting").items)))  # noqa: B023
            assert len(page) == 25
            decision[at].append(_processor_seconds(lambda: acting.decide(site, actor, page[0].id, "CONFIRMED")))  # noqa: B023
    for what, (plain, per) in (("inbox", map(median, inbox)), ("decision", map(median, decision))):
        yield f"{what}, {whose}", shown(plain), shown(per), f"{per / plain:.2f}"


def _upkeep(site):
    process, people = open_process(site, CONSOLE, "P").design.process, members.roster(site, CONSOLE, "P").people

    def grid():
        matrix, placed = members.open_matrix(site, CONSOLE, "P", "OWNERS"), members.placed_in(site, CONSOLE, "P")
        Grid(matrix, people, placed["owners"], View(find="person15")).rows()

    yield "searching the grid", grid
    yield "too_few_people", lambda: list(too_few_people.findings(Staffing(process, people)))
    yield "adding someone to a team", lambda: change_team(site, CONSOLE, "Controllers", add=["person3"])


def run(database=None):
    with empty_site(database, "OFF") as plain, empty_site(database, "OFF") as per:
        _, pasting = _furnish(plain, False), _furnish(per, True)
        rows = [
            row for name, n in OWNERS.items() for row in _costs((plain, per), name, f"for {n or 'all'} cost centres")
        ]
        print_table("Processor time, without that of a database server", ("", "plain", "per", "ratio"), rows)
        rows = [("pasting 2,206 rows", shown(pasting)), *((what, shown(seconds_of(c))) for what, c in _upkeep(per))]
        print_table("Keeping the members", ("", "time"), rows)
    run_lines(database)


def run_lines(database=None):
    with empty_site(database, "OFF") as plain, empty_site(database, "OFF") as line:
        _furnish_chains(plain, False)
        _furnish_chains(line, True)
        rows = [row for n in (0, 4, 9) for row in _costs((plain, line), CHAIN[n], f"for manager {n + 1} of {DEPTH}")]
        print_table("Processor time in a line of managers", ("", "plain", "line", "ratio"), rows)
