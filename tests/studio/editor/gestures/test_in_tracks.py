"""Gestures and forms in tracks and pieces."""

from contextlib import suppress

import pytest

from engine.checks.quick import quick_findings
from engine.definition.design import Design
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.paths import key_of
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step
from engine.definition.words.parts import full_path_words
from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs.reviewing.comments import list_threads, start_thread
from engine.operations.designs.sharing import wrap_in_a_track
from engine.operations.designs.versions import publish
from engine.operations.people.members import add_members, placed_in
from engine.operations.people.teams.keeping import create_team
from engine.scenarios.playing.cast import cast_of, made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure, run_scenarios
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import HTMX, Panel, complaints, values_of


def ends_as(hand, *outcomes, **data):
    process = hand.design.process
    run = DryRun(process, made_up_people(process))
    people = cast_of(process, made_up_people(process))
    assert first_failure(run, [Step.model_validate({"start": {"data": data}})]) is None
    for outcome in outcomes:
        assert any(first_failure(run, [Step.model_validate({"decide": outcome, "as": who})]) is None for who in people)
    return run.request.state


def refusal(hand, *gesture, **values):
    return " ".join(hand.attempt(*gesture, **values).json["errors"].values())


@pytest.fixture
def prepared(hand):
    """Review, then IT beside Legal, then Finance."""
    assert hand.make("add", "REVIEW.APPROVED", kind="tracks", label="Prepare", tracks="IT, Legal") == "PREPARE"
    return hand


@pytest.fixture
def supplier(site, import_case, hand_on):
    import_case("contracts")
    publish(site, CONSOLE, "LEGAL_REVIEW")
    return hand_on("SUPPLIER_CONTRACT")


def context(supplier):
    return supplier.design.spec.states["CHECKS"].tracks["LEGAL"].plain().get("states")


def test_a_step_with_tracks_has_its_two_joins(prepared):
    assert quick_findings(prepared.design.process) == []
    assert ends_as(prepared, "APPROVED", "LEGAL/APPROVED") == "PREPARE"
    assert ends_as(prepared, "APPROVED", "LEGAL/APPROVED", "IT/APPROVED") == "FINANCE"
    assert ends_as(prepared, "APPROVED", "IT/REJECTED") == "REJECTED"


def test_a_name_in_capitals_stays_as_it_was_typed(prepared):
    assert prepared.design.process.states["IT/IT"].label == "IT"


def test_a_state_named_like_its_track_says_the_name_once_unless_another_has_it(prepared):
    paths = ("LEGAL/LEGAL", "LEGAL/LEGAL.APPROVED")
    assert [full_path_words(prepared.design.process, path) for path in paths] == ["Legal", "Legal › Approved"]
    prepared.make("add", "FINANCE.APPROVED", label="Legal")
    assert full_path_words(prepared.design.process, "LEGAL/LEGAL") == "Legal › Legal"


def test_a_piece_replaces_what_a_track_began_with_and_nothing_more(owner, supplier, prepared):
    assert Panel(owner, prepared.key, "PREPARE").html.select_one("[name=by]")["data-placeholder"] == "Automatic"
    Panel(owner, prepared.key, "track:LEGAL").save(uses="LEGAL_REVIEW")
    assert "LEGAL/OPINION" in prepared.design.process.states and "LEGAL/LEGAL" not in prepared.design.process.states
    prepared.make("who", "IT/IT", by="manager")
    assert "states of its own" in complaints(Panel(owner, prepared.key, "track:IT").send(uses="LEGAL_REVIEW"))


def test_every_gesture_works_inside_a_track(prepared):
    hand = prepared
    assert hand.make("add", "IT/IT.APPROVED", kind="task", label="Finance") == "IT/FINANCE"
    hand.make("add", "IT/FINANCE.DONE", kind="branch", subject="Cost", test="gt", value="10", label="Director")
    hand.make("add", "IT/DIRECTOR.APPROVED", kind="tracks", label="Both", tracks="A")
    assert hand.make("track", "IT/BOTH", label="B") == "track:IT/B"
    hand.make("connect", "IT/FINANCE", outcome="Sent back", target="IT/IT")
    hand.make("lead", "IT/FINANCE.SENT_BACK", to="Director")
    hand.make("condition", "IT/FINANCE.SENT_BACK", subject="Cost", test="lt", value="5")
    hand.make("who", "IT/B/B", by="requester")
    hand.make("due", "IT/FINANCE", due_in=["2", "d"])
    hand.make("rename", "IT/FINANCE", label="Buying")
    hand.make("rename", "track:IT", label="Equipment")
    hand.make("disable", "track:LEGAL", off="y")
    hand.make("delete", "track:IT/A")
    hand.make("delete", "IT/IT", joins="y")
    states = hand.design.process.states
    assert (states["FINANCE"].label, states["IT/FINANCE"].label) == ("Finance", "Buying")
    assert states["IT/FINANCE"].outcomes["SENT_BACK"].options[0].path == "IT/DIRECTOR"
    assert ends_as(hand, "APPROVED", "IT/DONE", cost=10) == "FINANCE"
    assert ends_as(hand, "APPROVED", "IT/DONE", "IT/APPROVED", cost=11) == "PREPARE"
    assert "into a track or out of one" in refusal(hand, "connect", "IT/FINANCE", outcome="Out", target="FINANCE")


def test_changed_keys_are_followed_by_rules_tests_and_comments(site, owner, import_case, hand_on):
    import_case("onboarding")
    hand = hand_on("ONBOARDING")
    Panel(owner, hand.key, "scenario:", "tests").save(
        label="Plain", steps='[{"decide": "IT/ORDERED", "next": "SET_UP"}]'
    )
    start_thread(site, owner.actor, hand.key, Place.read("PAY/REGISTER.REGISTERED"), "Why two?")
    for at, key in {"PAY/REGISTER": "ENROL", "track:PAY": "WAGES", "IT/SET_UP": "INSTALL", "track:IT": "KIT"}.items():
        Panel(owner, hand.key, at).save(key=key)
    assert hand.design.spec.rules[0].only_after == "WAGES/ENROL.REGISTERED"
    assert hand.design.spec.scenarios["Plain"][0].plain() == {"decide": "KIT/ORDERED", "next": "KIT/INSTALL"}
    assert [each.name for each in run_scenarios(hand.design.process) if not each.passed] == ["Plain"]
    assert str(list_threads(site, owner.actor, hand.key)[0].place) == "WAGES/ENROL.REGISTERED"
    assert all("Rule 1" in hand.question(at) for at in ("track:WAGES", "PREPARE", "WAGES/ENROL"))


def test_a_pieces_parts_keep_only_how_they_differ(owner, supplier):
    supplier.make("who", "LEGAL/OPINION.CLEARED", by="group:PRIVACY")
    assert "cannot be deleted here" in refusal(supplier, "delete", "LEGAL/OPINION")
    assert "in the piece itself" in refusal(supplier, "add", "LEGAL/REVIEW.RETURNED", label="More")
    supplier.undo()
    Panel(owner, supplier.key, "LEGAL/REVIEW.WAIVED").save(child_disabled=None)
    Panel(owner, supplier.key, "LEGAL/REVIEW").save(on_enter=None)
    Panel(owner, supplier.key, "LEGAL/OPINION.CLEARED").save(needs=None, by="group:PRIVACY")
    supplier.make("connect", "LEGAL/OPINION", outcome="Ask again", target="LEGAL/REVIEW")
    assert context(supplier) == {
        "REVIEW": {"due_in": "2bd", "on_enter": []},
        "OPINION": {"outcomes": {"CLEARED": {"by": "group:PRIVACY"}, "ASK_AGAIN": {"next": "REVIEW"}}},
    }
    supplier.make("delete", "LEGAL/OPINION.ASK_AGAIN")
    assert "First put back" in complaints(Panel(owner, supplier.key, "track:LEGAL").send(uses=None))
    Panel(owner, supplier.key, "track:LEGAL").save(put_back=["LEGAL/REVIEW", "LEGAL/OPINION.CLEARED"])
    assert context(supplier) is None


def test_the_table_has_the_rows_of_tracks(owner, supplier):
    url = f"/processes/{supplier.key}/table"
    row = owner.page(url).select_one("#row-LEGAL---REVIEW-RETURNED")
    values = values_of(row)
    values["options"] = "OPINION"
    assert owner.post(row["hx-post"], data=values, headers=HTMX).status_code == 200
    assert context(supplier)["REVIEW"]["outcomes"]["RETURNED"] == {"next": "OPINION"}
    new = {"state": "DATA/ASSESS", "outcome": "Unsure"}
    assert owner.post(f"{url}/rows", data=new | {"options": "MAY_SIGN"}, headers=HTMX).status_code == 422
    assert (
        owner.post(f"{url}/rows", data=new | {"options": ["DATA/ASSESS", "new:Ask"]}, headers=HTMX).status_code == 200
    )
    options = supplier.design.process.states["DATA/ASSESS"].outcomes["UNSURE"].options
    assert [(option.path, option.leads_to) for option in options] == [
        ("DATA/ASSESS", "enabled"),
        ("DATA/ASK", "enabled"),
    ]


def test_one_click_adds_what_a_piece_needs_with_its_teams(site, owner, supplier, hand):
    create_team(site, CONSOLE, "Legal")
    add_members(site, CONSOLE, "LEGAL_REVIEW", "LAWYERS", ["team:Legal", "owner"])
    form = Panel(owner, hand.key, "FINANCE")
    form.add_row("new_tracks")
    form.save(new_tracks__0__uses="LEGAL_REVIEW")
    assert "needs these fields or groups" in " ".join(each.message for each in quick_findings(hand.design.process))
    button = Panel(owner, hand.key, "track:LEGAL_REVIEW").html.select_one(".notice button")
    assert owner.post(button["hx-post"], headers=HTMX).status_code == 204
    assert quick_findings(hand.design.process) == []
    assert [str(placed.holder) for placed in placed_in(site, CONSOLE, hand.key)["lawyers"]] == ["team:Legal"]
    Panel(owner, hand.key, "field:advice", "form").save(visible_to=None)
    assert "to fewer people" in quick_findings(hand.design.process)[0].message


@pytest.mark.parametrize("shared", [None, "y"])
def test_states_that_become_a_track_or_a_piece_send_requests_as_before(site, owner, hand_on, shared):
    hand = hand_on(Draft(site, owner).key)
    start_thread(site, owner.actor, hand.key, Place.read("FINANCE.APPROVED"), "Why two?")
    Panel(owner, hand.key, "rule:", "tests").save(reach="PAID", only_after="CHECK.APPROVED")
    assert hand.make("wrap", "CHECK", label="Check", states=["CHECK", "FINANCE"], shared=shared) == "track:CHECK"
    process = hand.design.process
    assert (process.tracks["CHECK"].uses, bool(hand.design.spec.actions)) == (shared and "CHECK", not shared)
    assert process.spec.rules[0].only_after == "CHECK/CHECK.APPROVED"
    assert list(map(str, (each.place for each in list_threads(site, owner.actor, hand.key)))) == [
        "CHECK/FINANCE.APPROVED"
    ]
    assert [ends_as(hand, "CHECK/APPROVED", amount=each) for each in (1000, 1001)] == ["PAID", "CHECK"]
    assert ends_as(hand, "CHECK/APPROVED", "CHECK/REJECTED", amount=1001) == "REFUSED"


def test_what_a_track_would_change_is_refused(hand):
    hand.make("add", "REVIEW", label="Rework", outcome="Unclear")
    assert "one way in" in refusal(hand, "wrap", "FINANCE", label="Both", states=["FINANCE", "REWORK"])
    hand.make("lead", "REWORK.APPROVED", target="REVIEW")
    hand.make("wrap", "FINANCE", label="Money", states=["FINANCE"])
    assert [ends_as(hand, "APPROVED", f"MONEY/{each}") for each in ("APPROVED", "REJECTED")] == [
        "COMPLETED",
        "REJECTED",
    ]


@pytest.mark.parametrize("name", ["purchase", "onboarding"])
def test_a_cases_tests_pass_with_any_one_state_in_a_track(name):
    document = read_file(f"tests/cases/{name}.yaml")
    design, made = Design.in_document(document, next(iter(document.processes))), 0
    for path, state in design.process.states.items():
        with suppress(EditError):
            wrap_in_a_track(bench := Workbench.apart(design), state.track, [key_of(path)], "Wrapped")
            assert [(path, each.message) for each in run_scenarios(bench.result().process) if not each.passed] == []
            made += 1
    assert made
