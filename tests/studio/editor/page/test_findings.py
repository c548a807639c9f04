"""Errors block every way to publish, and an owner accepts or mends them from the finding."""

import json

import pytest
from click.testing import CliRunner

from engine.definition.spec.places import Place
from engine.formats.process_file import read_document, write_document
from engine.operations.access import CONSOLE
from engine.operations.designs import checking
from engine.operations.designs.drafts import delete_part
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.undo import reverse_edit
from engine.operations.designs.versions import NotPublishable, list_versions, publish
from engine.operations.embedding import Waypost
from engine.operations.people.accounts import add_user
from engine.operations.people.members import add_members
from engine.operations.people.tokens import create_token
from studio.cli import main
from tests.engine.harness import document
from tests.studio.browsing import PASSWORD
from tests.studio.forms import HTMX, Panel, complaints, html_of, values_of

URL = "/processes/P"
SOUND = """
groups: [FINANCE, BOARD]
test_people: {}
fields: {amount: {type: number, required: true}}
activities: {}
states:
  REVIEW:
    kind: start
    by: "group:FINANCE"
    outcomes: {APPROVED: {next: [{to: VOTE, when: {amount: {gt: 1000}}}, {to: ORDER, otherwise: true}]}}
  VOTE: {by: "group:BOARD", outcomes: {APPROVED: {next: ORDER}}}
  ORDER: {outcomes: {PLACED: {ends: complete}}}
"""
FAULTY = {
    "condition_overlap": SOUND.replace("{to: ORDER, otherwise: true}", "ORDER"),
    "bypass_by_edit": SOUND.replace("ORDER: {", "ORDER: {edit: amount, "),
    "not_proved": SOUND.replace(
        "{}\nstates", '{COPY: {type: set_field, field: amount, value: "{title}{title}"}}\nstates'
    ).replace("kind: start", "kind: start\n    on_enter: COPY"),
}


@pytest.fixture
def draft(site, owner):
    return lambda settings: import_document(site, owner.actor, document(settings))


def opened(site):
    return open_process(site, CONSOLE, "P")


def review(owner):
    return owner.page(f"{URL}/publish").select_one("#review")


def button(owner, words):
    return next(each for each in review(owner).select(".finding .btn") if words in each.text)


def accept(owner, why="We mean it"):
    return owner.post(button(owner, "This is intended")["href"], data={"why": why})


def api(owner, site, method, path, **more):
    headers = {"Authorization": f"Bearer {create_token(site, owner.actor, 'test')}"}
    return owner.application.test_client().open(f"/api/v1{URL}{path}", method=method, headers=headers, **more)


@pytest.mark.parametrize("code", FAULTY)
def test_no_way_publishes_it_until_it_is_accepted_with_a_reason(site, owner, draft, tmp_path, code):
    def waypost(*arguments):
        environment = {"WAYPOST_HOME": str(tmp_path / "other"), "WAYPOST_DATABASE_URL": None}
        (tmp_path / "p.yaml").write_bytes(write_document(opened(site).design.document, "yaml"))
        return CliRunner().invoke(main, [*arguments, str(tmp_path / "p.yaml")], env=environment)

    draft(FAULTY[code])
    digest = {"digest": opened(site).design.digest}
    assert "cannot be published" in complaints(owner.post(f"{URL}/publish", data=digest))
    assert api(owner, site, "POST", "/versions", json=digest).json["code"] == "not_publishable"
    assert (waypost("check").exit_code, waypost("import", "--publish").exit_code) == (1, 1)
    embedded = Waypost(tmp_path / "embedded")
    with pytest.raises(NotPublishable):
        embedded.publish_file(tmp_path / "p.yaml")

    assert "Say why" in complaints(accept(owner, " "))
    assert accept(owner).location == f"{URL}/publish"
    assert "Intended: We mean it" in review(owner).get_text(" ", strip=True)
    assert "Intended: We mean it" in waypost("check").stdout
    checked = json.loads(waypost("check", "--json").stdout)
    for answer in (checked, api(owner, site, "GET", "/findings?version=draft").json):
        assert answer["complete"] == (code != "not_proved")
        assert [(f["severity"], f["why"]) for f in answer["findings"] if f["code"] == code] == [
            ("warning", "We mean it")
        ]
    assert (waypost("check").exit_code, waypost("import", "--publish").exit_code) == (0, 0)
    assert embedded.publish_file(tmp_path / "p.yaml") == {"P": 1}
    embedded.close()
    assert publish(site, owner.actor, "P") == 1


def test_the_entry_that_the_command_prints_accepts_the_finding(tmp_path):
    def checked(settings):
        (tmp_path / "p.yaml").write_bytes(write_document(document(settings), "yaml"))
        return CliRunner().invoke(main, ["check", str(tmp_path / "p.yaml")])

    entry = checked(FAULTY["bypass_by_edit"]).stdout.partition("under intended: ")[2].splitlines()[0]
    assert checked(f"{FAULTY['bypass_by_edit']}intended: [{entry}]").exit_code == 0


def test_a_search_that_dies_in_the_background_is_no_proof(site, draft, monkeypatch):
    monkeypatch.setattr(checking, "SMALL_PROCESS", 0)
    monkeypatch.setattr("engine.operations.designs.checking.TIMEOUT_SECONDS", 0)
    draft(SOUND)
    assert [finding.code for finding in checking.Checker().wait_for(opened(site).design).report.errors] == [
        "not_proved"
    ]


def test_a_reason_is_changed_withdrawn_and_brought_back(site, owner, draft):
    def reasons():
        return [entry.why for entry in opened(site).design.spec.intended]

    draft(FAULTY["condition_overlap"])
    accept(owner)
    Panel(owner, "P", "process:").save(description="Saving the process’s own form leaves them alone")
    first = values_of(owner.page(f"{URL}/intended").select_one("form.sheet")).to_dict()
    owner.post(f"{URL}/intended", data=first | {"why": "이사회는 선택"})
    assert reasons() == ["이사회는 선택"]
    stale = owner.post(f"{URL}/intended", data=first | {"why": "Typed too late"})
    assert (stale.status_code, "Typed too late" in stale.text, reasons()) == (409, True, ["이사회는 선택"])
    owner.post(f"{URL}/intended", data=values_of(html_of(stale).select_one("form.sheet")).to_dict() | {"withdraw": ""})
    assert (reasons(), "cannot be published" in review(owner).text) == ([], True)
    reverse_edit(site, owner.actor, "P", opened(site).undo.id)
    assert reasons() == ["이사회는 선택"]
    exported = read_document(owner.get(f"{URL}/export.yaml").data)
    assert exported.processes["P"].intended == opened(site).design.spec.intended


def test_a_further_option_is_not_covered_by_the_earlier_reason(site, owner, draft):
    draft(FAULTY["condition_overlap"])
    earlier = button(owner, "This is intended")["href"]
    accept(owner)
    entry = json.dumps(opened(site).design.spec.intended[0].plain())
    draft(FAULTY["condition_overlap"].replace("ORDER]", "ORDER, REVIEW]") + f"intended: [{entry}]")
    late = owner.post(earlier, data={"why": "Typed too late"})
    assert (late.status_code, "Typed too late" in late.text) == (409, True)
    accept(owner, "All three")
    assert [entry.why for entry in opened(site).design.spec.intended] == ["All three"]


@pytest.mark.parametrize("code", ["condition_overlap", "bypass_by_edit"])
def test_one_click_mends_it_and_a_second_changes_nothing(site, owner, draft, code):
    draft(SOUND)
    sound = opened(site).design.digest
    draft(FAULTY[code])
    url = review(owner).select_one(".finding button")["hx-post"]
    assert [owner.post(url, headers=HTMX).status_code for _ in range(2)] == [204, 409]
    assert opened(site).design.digest == sound


def test_the_review_offers_to_keep_one_person_from_giving_both_approvals(site, owner, draft):
    draft(SOUND)
    add_user(site, CONSOLE, "ada", PASSWORD, display_name="Ada Example")
    for group in ("FINANCE", "BOARD"):
        add_members(site, CONSOLE, "P", group, ["ada"])
    assert "Ada Example can decide both Review › Approved and Vote › Approved" in review(owner).text
    assert owner.post(button(owner, "Exclude whoever decided Review")["hx-post"], headers=HTMX).status_code == 204
    [action] = opened(site).design.spec.actions.values()
    assert (action.by, action.not_by) == (("group:BOARD",), ("decider:REVIEW",))
    assert "can decide both" not in review(owner).text
    assert list_versions(site, owner.actor, "P") == []


def test_findings_call_people_by_their_display_names(site, owner, draft):
    add_user(site, CONSOLE, "ada", PASSWORD, display_name="Ada Example")
    draft(SOUND.replace('"group:BOARD"', '"user:ada"'))
    assert "Vote › Approved needs Ada Example." in review(owner).text


@pytest.mark.parametrize(
    ("at", "tab", "first_name"),
    [("field:amount", "form", "Amount"), ("group:BOARD", "people", "Board"), ("VOTE", "design", "Vote")],
)
def test_a_deleted_part_goes_by_its_last_name(site, owner, draft, at, tab, first_name):
    draft(SOUND)
    Panel(owner, "P", at, tab).save(label="Later name")
    delete_part(site, owner.actor, "P", Place.read(at))
    said = review(owner).select_one(".finding-error").text
    assert ("“Later name”" in said, first_name in said) == (True, False)
