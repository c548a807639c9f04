"""Teams and a group's grid: in a browser, on the command line and through the API."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.designs.transfer import import_document
from engine.operations.people.accounts import add_user
from engine.operations.people.members import add_members, roster
from engine.operations.people.teams.keeping import create_team
from engine.operations.people.tokens import create_token
from studio.cli import main
from tests.engine.harness import document
from tests.studio.browsing import PASSWORD

PROCESS = """
fields:
  centre: {type: choice, label: Cost centre, required: true, choices: [Sales, Legal]}
  site: {type: choice, required: true, choices: [Seoul, Busan]}
groups: {OWNERS: {per: centre}, FINANCE: {}}
states:
  BUDGET: {kind: start, by: "group:OWNERS", outcomes: {OK: {next: PAY}}}
  PAY: {by: "group:FINANCE", outcomes: {OK: {ends: complete}}}
test_people: {}
"""


@pytest.fixture
def design(site):
    root = add_user(site, CONSOLE, "root", PASSWORD, admin=True)
    for name in ("buyer", "lead"):
        add_user(site, CONSOLE, name, PASSWORD, display_name=f"The {name}")

    def imported(settings=PROCESS):
        import_document(site, root, document(settings))

    imported()
    return imported


def groups(site):
    return roster(site, CONSOLE, "P").people.groups


def test_a_team_is_made_put_in_a_group_and_changed(site, design, browse):
    root = browse("root")
    page = root.page
    root.go("/admin/teams")
    page.get_by_label("Name").fill("Accounts payable")
    root.press("Add")
    root.pick(page.locator("select[name=add]"), "The buyer", "The lead")
    root.press("Add")
    root.go("/processes/P/people")
    root.pick(page.locator("#add-members-FINANCE-group"), "Accounts payable")
    expect(page.locator("#members-FINANCE-group")).to_contain_text("2 members")
    root.press("Remove Accounts payable from Finance")
    page.locator("#put-back").click()
    page.get_by_role("link", name="Accounts payable").click()
    expect(page.locator("section", has_text="Where it is used")).to_contain_text("P: Finance")
    page.get_by_role("button", name="Remove").first.click()
    expect(page.locator("#found")).not_to_contain_text("The buyer")
    assert groups(site) == {"finance": {"lead"}}


def test_a_paste_of_500_cost_centres_fills_the_grid_and_marks_those_with_nobody(site, design, browse):
    root = browse("root")
    page, grid = root.page, root.page.locator("#grid-OWNERS")
    root.go("/processes/P/people")
    grid.get_by_text("Paste from a spreadsheet").click()
    rows = (f"Centre {number}\t{'' if number % 100 == 7 else 'lead'}" for number in range(500))
    grid.get_by_label("Copied cells").fill("\n".join(["Cost centre\tOwner", "Sales\tThe buyer", *rows]))
    root.press("Add these members")
    expect(grid.get_by_role("alert")).to_contain_text("not choices of Cost centre: Centre 0")
    grid.get_by_label("Add new values").check()
    root.press("Add these members")
    expect(grid).to_contain_text("6 with nobody")
    grid.get_by_label("Only those with nobody").check()
    expect(grid.locator("tbody th")).to_have_text(
        ["Every Cost centre", "Legal", *(f"Centre {n}" for n in range(7, 500, 100))]
    )
    root.press("Add to Owners for Centre 107")
    page.keyboard.type("The buy")
    expect(grid.locator(".ts-dropdown .active")).to_contain_text("The buyer")
    page.keyboard.press("Enter")
    expect(grid).to_contain_text("5 with nobody")
    grid.get_by_label("Only those with nobody").uncheck()
    grid.get_by_label("Find a value or a member").fill("buyer")
    expect(grid.locator("tbody th")).to_have_text(["Every Cost centre", "Sales", "Centre 107"])
    root.press("Remove The buyer from Owners for Sales")
    expect(grid).to_contain_text("6 with nobody")
    assert len(groups(site)) == 496
    assert root.accessibility_violations() == []


def test_a_renamed_choice_is_mended_in_a_grid_of_two_fields(site, design, browse):
    two = PROCESS.replace("per: centre", "per: [centre, site]")
    design(two)
    create_team(site, CONSOLE, "Leads", ["lead"])
    add_members(site, CONSOLE, "P", "OWNERS", ["buyer"], {"centre": ["Sales"], "site": ["Seoul"]})
    add_members(site, CONSOLE, "P", "OWNERS", ["team:Leads"], {"site": ["Busan"]})
    design(two.replace("Sales", "Commerce"))
    root = browse("root")
    page, grid = root.page, root.page.locator("#grid-OWNERS")
    root.go("/processes/P/publish")
    expect(page.locator("main")).to_contain_text("no longer kept per: sales · Seoul")
    expect(page.locator("main")).to_contain_text("nobody can do it for Commerce · Seoul and Legal · Seoul")
    root.go("/processes/P/people?at=group:OWNERS")
    grid.get_by_label("Cost centre in place of").fill("Commerce")
    root.press("Give them this")
    expect(grid).to_contain_text("1 with nobody")
    page.once("dialog", lambda dialog: dialog.accept())
    root.press("Remove", within=grid.locator(".strays"))
    expect(grid.locator(".strays")).to_have_count(0)
    assert groups(site) == {"owners/centre=commerce/site=seoul": {"buyer"}, "owners/site=busan": {"lead"}}


def test_the_editor_gives_a_group_its_field_and_a_test_person_their_values(site, design, browse):
    design(PROCESS.replace("{per: centre}", "{}").replace("test_people: {}", "test_people: {head: {}}"))
    root = browse("root")
    page = root.page
    root.go("/processes/P/people?at=group:OWNERS")
    root.pick(page.locator("select[name=per]"), "Cost centre")
    root.press("Save")
    expect(page.locator("#grid-OWNERS")).to_contain_text("2 with nobody")
    root.go("/processes/P/people?at=person:head")
    root.press("Add values")
    root.pick(page.locator("select[name$=-per]"), "Owners › Cost centre")
    root.pick(page.locator("select[name$=-values]"), "Legal")
    root.press("Save")
    expect(page.locator('[id="node-person%3Ahead"]')).to_contain_text("Owners (Legal)")


def test_a_dry_run_makes_up_an_owner_and_someone_joins_for_the_requests_value(design, browse):
    design(PROCESS.replace("test_people: {}", "test_people: {head: {groups: {OWNERS: {centre: Sales}}}}"))
    root = browse("root")
    page = root.page
    root.go("/processes/P/try")
    page.get_by_label("Cost centre").select_option("Legal")
    page.get_by_label("Site required").select_option("Seoul")
    page.get_by_role("button", name="Start").last.click()
    expect(page.locator("main")).to_contain_text("owners_member (Owners for Legal, waited for)")
    page.get_by_text("Change people").click()
    page.locator("select[name$=person]").select_option("head")
    page.locator("select[name$=change]").select_option(label="joins Owners for Legal")
    page.locator("form:has(select[name$=change]) button").last.click()
    expect(page.locator("main")).to_contain_text("head (Owners for Legal and Sales, waited for)")


def test_on_the_command_line(site, design, tmp_path):
    def run(*words, fails=False):
        result = CliRunner().invoke(main, words, env={"WAYPOST_HOME": str(site.home.folder)})
        assert result.exit_code == fails, result.output
        return result.output

    run("team", "create", "Leads", "buyer")
    run("team", "add", "leads", "lead", "--only")
    run("team", "rename", "Leads", "Heads")
    run("member", "add", "P", "OWNERS", "team:Heads", "--for", "centre=Sales", "--for", "centre=Legal")
    run("member", "add", "P", "OWNERS", "buyer")
    assert "not in OWNERS" in run("member", "remove", "P", "OWNERS", "lead", fails=True)
    run("member", "remove", "P", "OWNERS", "team:Heads", "--for", "centre=Legal")
    assert run("team", "list", "Heads") == "lead\nin P.OWNERS\n"
    listed, before = run("member", "list", "P", "OWNERS"), groups(site)
    assert listed == "*\tbuyer\nSales\tteam:Heads\n"
    run("member", "remove", "P", "OWNERS", "buyer")
    (tmp_path / "owners.tsv").write_text(listed)
    assert run("member", "load", "P", "OWNERS", str(tmp_path / "owners.tsv")) == "1 added, 0 removed.\n"
    assert groups(site) == before
    for separator, encoding in ((",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")):
        run("member", "remove", "P", "OWNERS", "buyer")
        saved = f"Owners by centre\n\nCentre\tMembers\n{listed}".replace("\t", separator)
        (tmp_path / "owners.csv").write_text(saved, encoding)
        assert run("member", "load", "P", "OWNERS", str(tmp_path / "owners.csv")) == "1 added, 0 removed.\n"
        assert groups(site) == before
    (tmp_path / "owners.csv").write_text("Sales,buyer\n\nLegal,nobody\n")
    assert "Row 3" in run("member", "load", "P", "OWNERS", str(tmp_path / "owners.csv"), fails=True)
    run("team", "delete", "Heads", fails=True)
    run("team", "delete", "Heads", "--even-if-used")
    assert run("team", "list") == ""


def test_through_the_api(site, design, app):
    client, headers = app.test_client(), {"Authorization": f"Bearer {create_token(site, CONSOLE, 'A', owner='root')}"}

    def post(path, **body):
        return client.post(f"/api/v1{path}", json=body, headers=headers).json

    team, at = post("/teams", name="Leads", members=["buyer"]), "/processes/P/groups/owners/members"
    assert post(at, add=[{"name": "team:Leads", "values": {"centre": ["sales"]}}]) == {
        "per": ["centre"],
        "items": [{"name": "team:Leads", "values": {"centre": "Sales"}, "is_stray": False}],
        "with_nobody": [{"centre": "Legal"}],
    }
    refused = post(at, remove=[{"name": "team:Leads"}], add=[{"name": "lead", "values": {"centre": ["Nope"]}}])
    assert refused["code"] == "invalid_value"
    changed = post(f"/teams/{team['id']}", members=["lead"])
    assert (changed["members"], changed["used_in"]) == (["lead"], [{"process": "P", "group": "OWNERS"}])
    assert groups(site) == {"owners/centre=sales": {"lead"}}
