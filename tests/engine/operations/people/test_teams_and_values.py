"""Teams, and members for some values, in live requests."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from sqlalchemy import select

from engine.operations.access import CONSOLE
from engine.operations.administration.backups import back_up, restore
from engine.operations.administration.sign_on_setup import set_group_claim
from engine.operations.administration.site_setup import open_settings
from engine.operations.administration.stuck_requests import troubled_processes
from engine.operations.administration.verifying import verify_requests
from engine.operations.designs.processes import open_process
from engine.operations.embedding import Waypost
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.people import members
from engine.operations.people.groups.pasting import paste_members
from engine.operations.people.leaving.deactivating import deactivate, preview_leaving
from engine.operations.people.people_file.importing import import_people, preview_people
from engine.operations.people.teams.keeping import change_team, create_team, delete_team
from engine.operations.people.teams.showing import all_teams, open_team
from engine.operations.requests import acting
from engine.operations.requests.opening import get_request
from engine.store.site.home import Home
from engine.store.tables.people import Account
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm
from tests.conftest import opened
from tests.engine.operations.requests.test_changing_people import last_mark, mails, sign_on_with  # noqa: F401
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
fields:
  centre: {type: choice, choices: [Sales, "R&D, Labs", Legal]}
  site: {type: choice, choices: [Seoul, Busan]}
groups: {OWNERS: {per: centre}, LOCAL: {per: [centre, site]}, FINANCE: {}}
states:
  BUDGET: {kind: start, by: "group:OWNERS", edit: centre, outcomes: {OK: {next: DONE}}}
  LOCALLY: {kind: start, by: "group:LOCAL", outcomes: {OK: {next: DONE}}}
  PAY: {kind: start, by: "group:FINANCE", outcomes: {OK: {next: DONE}}}
  DONE: {kind: complete}
test_people: {sales: {groups: {OWNERS: {centre: Sales}}}, a: {}, b: {}, c: {}, second: {admin: true}}
"""


def at_work(site, settings=PROCESS):
    live = Live(site, settings)
    live.actors["admin"] = replace(live["admin"], is_admin=True)
    return live


@pytest.fixture
def live(site, clock):
    return at_work(site)


def add(live, group, name, by=CONSOLE, **values):
    members.add_members(live.site, by, "P", group, [name], {key: [value] for key, value in values.items()})


def for_centre(live, centre, by="requester", **settings):
    return live.start(by, state="BUDGET", data={"centre": centre}, **settings)


def cells(live, group="OWNERS"):
    matrix, placed = members.open_matrix(live.site, CONSOLE, "P", group), members.placed_in(live.site, CONSOLE, "P")
    return {(matrix.words(cell), str(holder)) for cell, holder in placed[group.lower()]}


def teammates(live, team):
    return [each.name for each in open_team(live.site, CONSOLE, team).members]


@contextmanager
def rewriting_no_request(site):
    def stored():
        with site.database.read_connection() as connection:
            return [set(connection.execute(select(each.__table__))) for each in (RequestRow, RequestTerm, HistoryRow)]

    before = stored()
    yield
    assert stored() == before


def test_a_change_in_a_team_reaches_every_process_and_rewrites_no_request(any_site, clock):
    live = at_work(any_site)
    create_team(any_site, CONSOLE, "Money people", ["a"])
    add(live, "FINANCE", "team:money  PEOPLE")
    add(live, "OWNERS", "team:Money people", centre="Legal")
    ids = [for_centre(live, "Legal").id, live.start(state="PAY").id][::-1]
    for_centre(live, "Sales")
    assert (live.found("a", "waiting"), live.found("b")) == (ids, [])
    with rewriting_no_request(any_site):
        change_team(any_site, CONSOLE, "Money people", name="Finance", add=["b"], only=True)
    assert (live.found("a"), live.found("b", "waiting")) == ([], ids)
    assert [use[2:] for use in open_team(any_site, CONSOLE, "finance").uses] == [
        ("FINANCE", "Finance", []),
        ("OWNERS", "Owners", ["Legal"]),
    ]
    assert [team[1:] for team in all_teams(any_site, CONSOLE, of="b")] == [("Finance", 1, 1)]
    with pytest.raises(Invalid, match="P › Finance and P › Owners"):
        delete_team(any_site, CONSOLE, "Finance")
    delete_team(any_site, CONSOLE, "Finance", even_if_used=True)
    assert (live.found("b"), live.found("admin", stuck=True)) == ([], ids)


def test_someone_who_is_also_a_member_in_person_keeps_their_seat(live):
    create_team(live.site, CONSOLE, "T", ["a"])
    members.add_members(live.site, CONSOLE, "P", "FINANCE", ["a", "team:T"])
    stored = live.start("admin", state="PAY")
    change_team(live.site, live["admin"], "T", remove=["a"])
    assert live.found("a", "waiting") == [stored.id]


@pytest.mark.parametrize(
    "change",
    [
        lambda live: change_team(live.site, live["admin"], "T", add=["b"]),
        lambda live: change_team(live.site, live["admin"], "T", remove=["a"]),
        lambda live: delete_team(live.site, live["admin"], "T", even_if_used=True),
        lambda live: import_people(live.site, live["admin"], b"name,teams\nb,T", "people.csv"),
        lambda live: add(live, "OWNERS", "b", live["admin"], centre="Legal"),
        lambda live: paste_members(live.site, live["admin"], "P", "OWNERS", "*\tb"),
    ],
)
def test_nobody_changes_who_decides_their_own_request(live, change):
    create_team(live.site, CONSOLE, "T", ["a"])
    add(live, "OWNERS", "team:T", centre="Legal")
    stored = for_centre(live, "Legal", "admin")
    with pytest.raises(Forbidden, match="your own request"):
        change(live)
    assert get_request(live.site, live["admin"], stored.id).waiting.people == {"a"}
    add(live, "OWNERS", "b", live["admin"], centre="Sales")


@pytest.mark.parametrize("by_rule", [False, True])
def test_a_seat_that_one_gave_oneself_through_a_team_marks_the_vote(live, by_rule):
    create_team(live.site, CONSOLE, "T", ["a"])
    add(live, "OWNERS", "team:T", centre="Legal")
    earlier = for_centre(live, "Legal")
    if by_rule:
        set_group_claim(live.site, live["admin"], "groups", "it = team:t")
        change_team(live.site, CONSOLE, "T", name="IT")
        sign_on_with(live, "admin", "it")
    else:
        change_team(live.site, live["admin"], "T", add=["admin"])
    later = for_centre(live, "Legal")
    for stored, mark in ((earlier, "by_voter"), (later, None)):
        live.decide(stored, "admin", "OK")
        assert last_mark(live, stored) == mark


def test_sign_on_keeps_a_team_and_leaves_those_added_by_hand(live):
    create_team(live.site, CONSOLE, "T", ["a"])
    set_group_claim(live.site, CONSOLE, "groups", "cn=it = team:T")
    for name in "abc":
        sign_on_with(live, name, "cn=it")
    change_team(live.site, CONSOLE, "T", add=["a", "c"], only=True)
    assert teammates(live, "T") == ["a", "b", "c"]
    for name in "abc":
        sign_on_with(live, name)
    assert teammates(live, "T") == ["a", "c"]
    delete_team(live.site, CONSOLE, "T")
    assert open_settings(live.site, CONSOLE).group_claim.rules == ()


def test_a_value_with_nobody_is_stuck_and_told_and_so_is_whoever_gets_it(live, mails):  # noqa: F811
    create_team(live.site, CONSOLE, "T")
    mails(live.site)
    stored = for_centre(live, "Legal", title="Counsel")
    for_centre(live, "Sales", title="Fair")
    assert sorted(to for to, _ in mails(live.site)) == ["admin", "sales", "second"]
    assert troubled_processes(live.site, CONSOLE)[0].causes == [(("group", "Owners", ""), 1)]
    add(live, "OWNERS", "team:T", centre="Legal")
    change_team(live.site, CONSOLE, "T", add=["a"])
    [(to, text)] = mails(live.site)
    assert (to, "Counsel" in text, "Fair" in text) == ("a", True, False)
    assert live.decide(stored, "a", "OK").request.status == "complete"


def test_a_request_is_filed_again_when_its_field_changes(any_site, clock):
    live = at_work(any_site, PROCESS + "visible_to: group:LOCAL")
    add(live, "OWNERS", "a", centre="R&D, Labs")
    add(live, "LOCAL", "b", centre="R&D, Labs", site="Seoul")
    add(live, "LOCAL", "c", site="Busan")
    stored = live.start(state="BUDGET", data={"centre": "Sales", "site": "Seoul"})
    assert [live.found(name) for name in ("sales", "a", "b", "c")] == [[stored.id], [], [], []]
    acting.edit(any_site, live["sales"], stored.id, {"centre": "r&d, labs"})
    assert [live.found(name, "waiting") for name in ("sales", "a", "b")] == [[], [stored.id], []]
    assert [live.found(name) for name in "bc"] == [[stored.id], []]
    with pytest.raises(NotFound):
        get_request(any_site, live["c"], stored.id)
    assert {(tuple(each.differences), each.unproven) for each in verify_requests(any_site)} == {((), "")}


def test_a_successor_takes_teams_and_values(any_site, clock):
    live = at_work(any_site)
    create_team(any_site, CONSOLE, "T", ["sales"])
    add(live, "FINANCE", "team:T")
    members.add_members(any_site, CONSOLE, "P", "OWNERS", ["sales", "b"], {"centre": ["Legal"]})
    found = preview_leaving(any_site, CONSOLE, "sales").dependents
    assert [(each.kind, *each.names, each.is_last) for each in found] == [
        ("group", "Owners for Legal and Sales", True),
        ("team", "T", True),
    ]
    deactivate(any_site, CONSOLE, "sales", "b", [each.id for each in found])
    assert (teammates(live, "T"), cells(live)) == (["b"], {("Legal", "b"), ("Sales", "b")})


def test_a_table_of_people_gives_teams_and_values(any_site):
    live = at_work(any_site)
    table = b'name,groups,team\na,"OWNERS[R&D, Labs], Local[Sales|legal][*]","Leads; Night"\nnew,LOCAL[*][Busan],leads'
    assert preview_people(any_site, CONSOLE, table, "a.csv").notes == ["These teams are new: “Leads” and “Night”."]
    import_people(any_site, CONSOLE, table, "a.csv")
    assert teammates(live, "Leads") == ["a", "new"]
    assert cells(live) == {("Sales", "sales"), ("R&D, Labs", "a")}
    assert cells(live, "LOCAL") == {("Sales", "a"), ("Legal", "a"), ("Busan", "new")}
    assert preview_people(any_site, CONSOLE, table, "a.csv").changes == []
    for groups, problem in (
        ("OWNERS[Sails]", "not a choice"),
        ("OWNERS[]", "not a choice"),
        ("FINANCE[x]", "brackets"),
    ):
        with pytest.raises(Invalid, match=problem):
            import_people(any_site, CONSOLE, f"name,groups\nb,{groups}".encode(), "a.csv")


def test_a_paste_takes_what_a_spreadsheet_calls_people(any_site):
    live = at_work(any_site)
    create_team(any_site, CONSOLE, "Leads")
    with any_site.database.write_session() as session:
        session.scalar(select(Account).filter_by(name="c")).display_name = "Buyer, Third"
    text = 'Centre\tOwner\r\nlegal\ta, B@example.org\t"Buyer, Third\nleads"\r\n\r\nSales\t\r\n*\tteam:Leads\r\n'
    assert paste_members(any_site, CONSOLE, "P", "OWNERS", text) == (5, 0, 0)
    assert paste_members(any_site, CONSOLE, "P", "OWNERS", text, replace=True) == (0, 1, 0)
    assert cells(live) == {*(("Legal", name) for name in ("a", "b", "c", "team:Leads")), ("", "team:Leads")}


@pytest.mark.parametrize(
    "text",
    [
        "\tSeoul\t*\nSales\ta\nLegal\t\tb",
        "Centre\tSeoul\t*\nSales\ta\t\nLegal\t\tb",
        "centre\tsite\twho\nSales\tSeoul\ta\nLegal\t*\tb",
        "Owners in 2024\t\t\n\nCentre\tSite\tOwner\nSales\tSeoul\ta\nLegal\t*\tb",
        "Sales\tSeoul\ta\nLegal\t*\tb",
    ],
)
def test_two_fields_are_pasted_as_a_grid_or_as_rows(live, text):
    paste_members(live.site, CONSOLE, "P", "LOCAL", text)
    assert cells(live, "LOCAL") == {("Sales · Seoul", "a"), ("Legal", "b")}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Legal\ta\nSails\tb", "not choices of Centre: Sails"),
        ("Legal\ta\nSales\tghost", "Row 2: No active user or team is called “ghost”"),
        ("Legal\ta\n\tb", "Row 2: A value is missing"),
        ("\ta\nLegal\tb", "Row 1: A value is missing"),
        ("Legal\tteam:None", "no team None"),
        (" \n", "from 1 to"),
        ("Centre,Owner\nLegal,a", "no tabs"),
    ],
)
def test_a_bad_paste_changes_nothing(live, text, problem):
    with pytest.raises(Invalid, match=problem):
        paste_members(live.site, CONSOLE, "P", "OWNERS", text)
    assert cells(live) == {("Sales", "sales")}


def test_a_paste_can_add_choices_to_the_draft(live):
    done = paste_members(live.site, CONSOLE, "P", "OWNERS", "영업\ta\nNew\nnew\tb", add_choices=True)
    draft = open_process(live.site, CONSOLE, "P")
    assert (done, draft.design.process.fields["centre"].choices[3:]) == ((2, 0, 2), ("영업", "New"))
    assert draft.undo.summary == "Added pasted choices to Centre"


def test_the_members_of_a_renamed_choice_keep_earlier_requests_and_can_be_given_the_new_one(live):
    earlier = for_centre(live, "Sales")
    live.publish(PROCESS.replace("Sales", "Commerce"))
    later = for_centre(live, "Commerce")
    ((cell, _),) = members.placed_in(live.site, CONSOLE, "P")["owners"]
    assert members.open_matrix(live.site, CONSOLE, "P", "OWNERS").is_stray(cell)
    assert live.found("sales", "waiting") == [earlier.id]
    members.settle_stray(live.site, CONSOLE, "P", "OWNERS", cell, {"centre": ["Commerce"]})
    assert live.found("sales", "waiting") == [later.id, earlier.id]
    members.remove_member(live.site, CONSOLE, "P", "OWNERS", "sales", {"centre": ["Sales"]})
    assert live.found("sales", "waiting") == [later.id]


def test_a_group_that_loses_per_does_not_hand_everything_to_each_owner(live):
    live.publish(PROCESS.replace("{per: centre}", "{}").replace("{OWNERS: {centre: Sales}}", "OWNERS"))
    assert for_centre(live, "Legal").is_stuck


@pytest.mark.parametrize("name", ["", " ", "a, b", "a=b", "t", "x" * 101, "a\0"])
def test_a_name_that_cannot_be_told_apart_is_refused(live, name):
    create_team(live.site, CONSOLE, "T")
    with pytest.raises(Invalid):
        create_team(live.site, CONSOLE, name)


def test_from_python(live):
    waypost = Waypost(live.site.home.folder)
    waypost.set_team("T", "a", "b")
    waypost.set_team("T", "b", "c")
    waypost.add_members("P", "OWNERS", "team:T", values={"centre": ["Sales", "Legal"]})
    waypost.remove_members("P", "OWNERS", "team:T", values={"centre": "Sales"})
    waypost.remove_members("P", "OWNERS", "sales")
    waypost.close()
    assert (teammates(live, "T"), cells(live)) == (["b", "c"], {("Legal", "team:T")})


def test_a_backup_holds_teams_and_values(live, tmp_path):
    create_team(live.site, CONSOLE, "T", ["a"])
    add(live, "OWNERS", "team:T", centre="Legal")
    stored = for_centre(live, "Legal")
    back_up(live.site.home, tmp_path / "backup")
    restore(home := Home(tmp_path / "restored"), tmp_path / "backup")
    with opened(home) as site:
        assert get_request(site, live["a"], stored.id).waiting.people == {"a"}
