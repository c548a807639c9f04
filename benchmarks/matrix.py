"""A group for each of 2,000 cost centres, against a plain group, on a site with 20,000 people."""

import random
from statistics import median
from time import process_time

from sqlalchemy import insert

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


def _costs(sites, name):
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
        yield f"{what}, for {OWNERS[name] or 'all'} cost centres", shown(plain), shown(per), f"{per / plain:.2f}"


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
        rows = [row for name in OWNERS for row in _costs((plain, per), name)]
        print_table("Processor time, without that of a database server", ("", "plain", "per", "ratio"), rows)
        rows = [("pasting 2,206 rows", shown(pasting)), *((what, shown(seconds_of(c))) for what, c in _upkeep(per))]
        print_table("Keeping the members", ("", "time"), rows)
