"""Delete and Copy do what they showed, or show it again."""

import pytest

from engine.operations.people.members import grant_role
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import HTMX, complaints, html_of

NOTICE = "colleague changed this while you were editing it."


@pytest.fixture
def draft(site, owner):
    return Draft(site, owner)


@pytest.fixture
def colleague(site, owner, draft, signed_in):
    colleague = signed_in("colleague")
    grant_role(site, owner.actor, draft.key, "admin", ["colleague"])
    return colleague


def test_deleting_a_state_notices_an_outcome_saved_since_the_question(draft, colleague):
    form = draft.form("FINANCE")
    form.send("ask")
    draft.form("FINANCE.REJECTED", client=colleague).save(require="note")
    response = form.send("delete")
    assert response.status_code == 409
    assert NOTICE in complaints(response)
    assert draft.outcome("FINANCE", "REJECTED")["require"] == "note"
    assert form.send("delete").status_code == 200
    assert "FINANCE" not in draft.design.spec.states


def test_deleting_notices_that_something_has_come_to_refer_to_it(draft, colleague):
    form = draft.form("field:reason", "form")
    assert "Nothing refers to it" in form.send("ask").text
    draft.form("CHECK.REJECTED", client=colleague).save(require="reason")
    assert form.send("delete").status_code == 409
    assert "Check › Rejected" in form.html.select_one("[role=alertdialog]").text


def test_keeping_what_a_colleague_has_changed_leaves_no_stale_form(draft, colleague):
    form = draft.form("FINANCE")
    form.send("ask")
    draft.form("FINANCE", client=colleague).save(phase="Theirs")
    assert NOTICE in complaints(form.send("delete"))
    form.send("keep")
    form.save()
    assert draft.design.spec.states["FINANCE"].phase == "Theirs"


@pytest.mark.parametrize(
    ("at", "is_named"),
    [
        ("field:reason", True),
        ("CHECK.REJECTED", True),
        ("CHECK", True),
        ("person:lead", True),
        ("group:LEADS", True),
        ("FINANCE.REJECTED", False),
        ("FINANCE", False),
        ("everywhere:WITHDRAW", False),
        ("field:amount", False),
    ],
)
def test_the_question_lists_the_saved_tests_that_name_it(site, owner, at, is_named):
    steps = [{"start": {"data": {"Reason": "Taxi"}}}, {"join": {"lead": "LEADS"}}, {"as": "lead", "decide": "rejected"}]
    form = Draft(site, owner, claim() | {"test_people": ["lead"], "scenarios": {"A taxi": steps}}).form(at)
    form.send("ask")
    assert ("Test A taxi" in form.html.select_one("[role=alertdialog]").text) == is_named


@pytest.mark.parametrize("changed", ["CLAIM", "OTHER"])
def test_copying_notices_a_save_on_either_side_since_the_preview(site, owner, draft, colleague, changed):
    other = Draft(site, owner, claim("PAID"), "OTHER")
    button = owner.page("/processes/CLAIM/states/CHECK/elsewhere?source=OTHER").select_one("[hx-post]")
    (draft.form("CHECK.REJECTED", client=colleague) if changed == "CLAIM" else other.form("CHECK.REJECTED")).save(
        require="note"
    )
    before, response = draft.design.text, owner.post(button["hx-post"], headers=HTMX)
    assert (response.status_code, draft.design.text) == (409, before)
    assert (NOTICE if changed == "CLAIM" else "Someone changed this") in complaints(response)
    assert owner.post(html_of(response).select_one("[hx-post]")["hx-post"], headers=HTMX).status_code == 200
    assert draft.design.spec.states["CHECK"] == other.design.spec.states["CHECK"]


def test_states_of_one_name_are_told_apart_by_their_tracks(site, owner):
    track = {"states": {"REVIEW": {"kind": "start", "outcomes": {"DONE": {"ends": "complete"}}}}}
    Draft(site, owner, {"states": {"PREPARE": {"kind": "start", "tracks": {"DESK": track, "LEGAL": track}}}})
    for tab, names in (("form", "#view_state option"), ("people", "th[scope=rowgroup]")):
        named = [each.text for each in owner.page(f"/processes/CLAIM/{tab}").select(names)]
        assert named[-2:] == ["Desk › Review", "Legal › Review"]
