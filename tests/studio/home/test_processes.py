"""The first screen: listing, creating, duplicating and archiving."""

import pytest

from engine.checks.thorough import check
from engine.definition.changes.designs import changes
from engine.operations.designs.processes import open_process
from engine.operations.designs.versions import publish
from engine.operations.people.members import add_members, grant_role
from engine.scenarios.playing.runner import run_scenarios
from tests.studio.forms import Panel, complaints, values_of


def cards(client, **query):
    return [card.h2.text for card in client.page("/processes", query_string=query).select(".process-card")]


def test_typed_steps_become_a_chain_without_findings(site, owner):
    response = owner.post(
        "/new", data={"label": "Leave request", "steps": "1. Manager review\r\n\r\n- HR check\r\nBooked"}
    )
    assert response.location == "/processes/LEAVE_REQUEST/design?at=MANAGER_REVIEW"
    states = open_process(site, owner.actor, "LEAVE_REQUEST").design.process.states
    assert [(state.label, state.kind) for state in states.values()] == [
        ("Manager review", "start"),
        ("HR check", "normal"),
        ("Booked", "complete"),
    ]
    assert "No findings" in owner.get("/processes/LEAVE_REQUEST/status").text
    assert "is there twice" in complaints(owner.post("/new", data={"label": "Twice", "steps": "A\na"}))


def test_typed_steps_are_approvals_unless_the_owner_says_otherwise(site, owner):
    offered = dict(values_of(owner.page("/new").select_one("form.sheet")))
    for label, steps in [("Leave", "Team lead\nHR check"), ("Trip", "Team lead\nHR check\ncompleted")]:
        owner.post("/new", data=offered | {"label": label, "steps": steps})
        states = open_process(site, owner.actor, label).design.spec.states
        rejected = {"REJECTED": {"type": "deny", "next": "REJECTED"}}
        assert {key: state.plain() for key, state in states.items()} == {
            "TEAM_LEAD": {
                "kind": "start",
                "outcomes": {"APPROVED": {"type": "approve", "next": "HR_CHECK"}} | rejected,
            },
            "HR_CHECK": {"outcomes": {"APPROVED": {"type": "approve", "next": "COMPLETED"}} | rejected},
            "COMPLETED": {"kind": "complete"},
            "REJECTED": {"kind": "denied"},
        }


@pytest.mark.parametrize(
    ("steps", "settings", "kinds"),
    [
        ("Review, Booked", {}, "start complete denied"),
        ("Review, Trip booked, Declined, Withdrawn", {}, "start complete denied cancelled"),
        ("Review, Rejected", {}, "start complete denied"),
        ("Review, Finance, Rejected", {"ending": "", "approvals": None}, "start normal complete denied"),
        ("Review, Rejected, Finance", {"ending": "Paid"}, "start normal complete denied"),
        ("Submitted, Approved", {"ending": "Paid"}, "start normal complete denied"),
        ("Manager approved, Finance approved", {}, "start normal complete denied"),
        ("Review, Cancel the contract", {}, "start normal complete denied"),
        ("Review, Error check", {}, "start normal complete denied"),
        ("팀장 승인, 지급 완료, 반려", {}, "start complete denied"),
        ("팀장 승인, 부장 승인", {}, "start normal complete denied"),
        ("課長承認, 支払済み, 却下", {}, "start complete denied"),
        ("经理审批, 已付款, 驳回", {}, "start complete denied"),
    ],
)
def test_a_typed_line_that_names_an_end_closes_the_request_so(site, owner, steps, settings, kinds):
    offered = dict(values_of(owner.page("/new").select_one("form.sheet")))
    owner.post("/new", data=offered | {"label": "Trip", "steps": steps.replace(", ", "\n")} | settings)
    process = open_process(site, owner.actor, "TRIP").design.process
    assert [state.kind for state in process.states.values()] == kinds.split()
    assert [finding.message for finding in check(process).findings if finding.code == "unreachable"] == []


def test_a_form_that_is_sent_twice_makes_one_process(owner):
    for _ in range(2):
        sent = dict(values_of(owner.page("/new").select_one("form.sheet"))) | {"label": "Trip", "steps": "Review"}
        assert owner.post("/new", data=sent).location == owner.post("/new", data=sent).location
    assert cards(owner) == ["Trip", "Trip"]


def test_only_a_process_that_was_never_published_can_be_deleted(site, owner, import_case):
    import_case("purchase")
    owner.post("/new?from=copy", data={"label": "Café", "original": "PURCHASE"})
    add_members(site, owner.actor, "CAFÉ", "BOARD", [owner.actor.name])
    Panel(owner, "CAFÉ", "REVIEW").send(phase="Early")
    owner.post("/processes/CAFÉ/try/again")
    publish(site, owner.actor, "PURCHASE")
    assert cards(owner, q="cafe") == ["Café"]
    (button,) = owner.page("/processes").select("form[action$=discard]")
    owner.post(button["action"])
    assert "Archive it instead" in owner.post("/processes/PURCHASE/discard").text
    assert cards(owner) == ["Purchase request"]


def test_a_new_process_counts_working_time_in_its_owners_zone(site, owner):
    for label, zone in [("Near", "Asia/Seoul"), ("Nowhere", "Etc/Unknown")]:
        owner.post("/new", data={"label": label, "steps": "A\nB", "timezone": zone})
    zones = [open_process(site, owner.actor, key).design.spec.calendar.timezone for key in ("NEAR", "NOWHERE")]
    assert zones == ["Asia/Seoul", "UTC"]


def test_an_example_and_a_copy_behave_as_their_originals(site, owner):
    owner.post("/new?from=example", data={"label": "Buying", "example": "PURCHASE_REQUEST"})
    owner.post("/new?from=copy", data={"label": "Buying", "original": "BUYING"})
    original, copy = (open_process(site, owner.actor, key).design for key in ("BUYING", "BUYING_2"))
    assert changes(original, copy) == []
    assert {result.passed for result in run_scenarios(copy.process)} == {True}


def test_an_archived_process_is_put_away_unchangeable_and_restored(owner, import_case):
    import_case("purchase")
    panel = Panel(owner, "PURCHASE", "REVIEW")
    owner.post("/processes/PURCHASE/archive")
    assert (cards(owner), cards(owner, archived=1)) == ([], ["Purchase request"])
    assert "is archived" in complaints(panel.send(phase="Late"))
    owner.post("/processes/PURCHASE/restore")
    assert cards(owner, q="PURCH") == ["Purchase request"]


def test_others_see_only_what_is_published_and_testers_only_read(site, owner, signed_in, import_case):
    import_case("purchase")
    outsider, tester = signed_in("outsider"), signed_in("tester")
    grant_role(site, owner.actor, "PURCHASE", "tester", ["tester"])
    assert cards(outsider) == []
    assert {
        outsider.get(f"/processes/PURCHASE/{page}").status_code for page in ("design", "try", "export.yaml", "diagram")
    } == {404}
    assert outsider.get("/new").status_code == 403

    publish(site, owner.actor, "PURCHASE")
    Panel(owner, "PURCHASE", "process:").save(label="Secret plan")
    Panel(owner, "PURCHASE", "state:").save(label="Secret step")
    assert cards(outsider) == ["Purchase request"]
    for page in (
        "design",
        "design?at=REVIEW.APPROVED",
        "table",
        "people",
        "tests",
        "try",
        "export.yaml",
        "offers/destinations",
        "published.svg",
    ):
        response = outsider.get(f"/processes/PURCHASE/{page}")
        assert (response.status_code, "Secret" in response.text) == (200, False), page
    assert Panel(outsider, "PURCHASE", "REVIEW").send(phase="Mine").status_code == 404
    assert "Secret step" in tester.get("/processes/PURCHASE/design").text
    assert Panel(tester, "PURCHASE", "REVIEW").send(phase="Mine").status_code == 403
