"""A form keeps a stored choice that no longer fits, and drops nothing unsaid."""

import pytest

from engine.definition.spec.places import Place
from engine.operations.designs.drafts import delete_part
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import complaints, values_of


@pytest.mark.parametrize("is_open_already", [False, True])
@pytest.mark.parametrize("new_type", [None, "text", "boolean", "date", "person", "file"])
def test_a_test_outlives_the_deleting_or_retyping_of_its_field(site, owner, new_type, is_open_already):
    owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = "de"
    draft = Draft(site, owner, claim("[{to: FINANCE, when: {amount: {gt: 1000.5}}}, {to: PAID, otherwise: true}]"))
    early = draft.form("CHECK.APPROVED")
    if new_type:
        draft.form("field:amount", "form").save(type=new_type)
    else:
        delete_part(site, owner.actor, draft.key, Place("field", "amount"))
    (early if is_open_already else draft.form("CHECK.APPROVED")).save(**{"next-1-to": "REFUSED"})
    assert draft.outcome()["next"] == [
        {"to": "FINANCE", "when": {"amount": {"gt": 1000.5}}},
        {"to": "REFUSED", "otherwise": True},
    ]


def test_choosing_another_field_offers_only_the_tests_that_fit_it(site, owner):
    form = Draft(site, owner).form("CHECK.APPROVED")
    form.send("refresh:next-0-when-0-subject", **{"next-0-when-0-subject": "reason"})
    assert values_of(form.html)["next-0-when-0-test"] == "eq"
    assert "more than" not in form.html.select_one("[name=next-0-when-0-test]").text


def test_a_condition_row_without_a_field_is_asked_about(site, owner):
    draft = Draft(site, owner)
    before = draft.outcome()
    response = draft.form("CHECK.APPROVED").send(**{"next-0-when-0-subject": ""})
    assert (complaints(response), draft.outcome()) == ("Choose a field, or remove this row.", before)


def test_a_second_row_of_a_qualifier_does_not_replace_the_first(site, owner):
    rows = {"qualifiers-0-key": "new:Late", "qualifiers-0-child_disabled": "y", "qualifiers-1-key": "new:late"}
    assert "Keep one of the two" in complaints(Draft(site, owner).form("CHECK.REJECTED").send(**rows))


def test_a_step_drops_no_row_of_data_unsaid(site, owner):
    form = Draft(site, owner).form("scenario:", "tests")
    form.send("open:0", label="Test")
    rows = {"step-values-0-key": "", "step-values-0-value": "5"}
    assert "Choose what this row is about" in complaints(form.send(**rows))
    rows |= {"step-values-0-key": "amount", "step-values-1-key": "amount", "step-values-1-value": "6"}
    assert "Keep one of the two" in complaints(form.send(**rows))


def test_a_setting_that_does_not_go_with_the_type_is_shown_until_it_is_cleared(site, owner):
    draft = Draft(site, owner, claim() | {"fields": {"amount": {"type": "number", "choices": ["A"]}}})
    form = draft.form("field:amount", "form")
    assert not form.html.select_one("[name=choices]").parent.has_attr("hidden")
    form.save(help="In euros")
    assert draft.design.spec.fields["amount"].choices == ("A",)
    form.save(choices="")
    assert draft.design.spec.fields["amount"].plain() == {"type": "number", "help": "In euros"}


def test_a_long_list_of_choices_can_be_added_to(site, owner):
    centres = [f"{number:04} Marketing, Field Sales EMEA Germany" for number in range(500)]
    draft = Draft(site, owner, claim() | {"fields": {"centre": {"type": "choice", "choices": centres}}})
    form = draft.form("field:centre", "form")
    form.save(choices="\r\n".join([*centres, "New"]))
    assert draft.design.spec.fields["centre"].choices == (*centres, "New")
    assert "the limit is 500" in complaints(form.send(choices="x" * 501))


def test_anyone_is_the_default_of_started_by_and_no_choice_beside_others(site, owner):
    draft = Draft(site, owner)
    form = draft.form("process:")
    form.save(started_by=[*values_of(form.html).getlist("started_by"), "group:LEADS"])
    assert draft.design.spec.started_by == ("group:LEADS",)
    form.save(started_by=None)
    assert draft.design.spec.started_by == ("anyone",)


@pytest.mark.parametrize(("typed", "label"), [("cafe", "Café"), ("izmir", "İzmir"), ("lodz", "Łódź")])
def test_offers_are_found_without_their_accents(site, owner, typed, label):
    Draft(site, owner, claim() | {"groups": {"OFFICE": {"label": label}}})
    assert [offer["label"] for offer in owner.get(f"/processes/CLAIM/offers/targets?q={typed}").json] == [label]
