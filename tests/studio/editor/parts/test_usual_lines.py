"""The state's form offers the usual approval lines by name."""

import re

from engine.checks.quick import quick_findings
from engine.diagram.drawing import draw
from engine.diagram.picture import inline_svg
from engine.diagram.view import View
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import complaints

TO_THE_LAST = ["next_in_line", {"to": "PAID", "otherwise": True}]


def errors(draft):
    return [each.message for each in quick_findings(draft.design.process) if each.severity == "error"]


def test_up_the_chain_to_a_limit(site, owner):
    draft = Draft(site, owner, claim("PAID"))
    form = draft.form("CHECK")
    form.add_row("line-limits")
    limits = {"line__limits__0__up_to": "500", "line__limits__1__who": "group:LEADS", "line__limits__1__up_to": "9000"}
    assert "Choose the amount" in complaints(form.send(line__way="chain", **limits))
    form.save(line__amount="amount", line__beyond="FINANCE")
    assert draft.design.spec.states["CHECK"].plain(without={"outcomes"}) == {"kind": "start", "line": "managers"}
    assert draft.outcome()["next"] == [
        {"to": "PAID", "when": [{"amount": {"le": 500}}, {"amount": {"le": 9000}, "turn": {"in": "group:LEADS"}}]},
        {"to": "next_in_line", "otherwise": True},
        {"to": "FINANCE", "otherwise": True},
    ]
    assert not errors(draft)
    assert "The signing limits are under" in owner.get(f"/processes/{draft.key}/design?at=CHECK").text
    assert "signed by Leads" in " ".join(re.findall(r">([^<]+)</text>", inline_svg(draw(draft.design.process, View()))))


def test_a_fixed_order_can_be_changed_and_taken_away(site, owner):
    draft = Draft(site, owner, claim("PAID"))
    form = draft.form("CHECK")
    assert "Name who signs" in complaints(form.send(line__way="fixed"))
    form.save(line__people__0__who="user:zoe", line__people__1__who="manager")
    assert (draft.design.spec.states["CHECK"].line, draft.outcome()["next"]) == (("user:zoe", "manager"), TO_THE_LAST)
    form.save(line__people__0__who="manager", line__people__1__who="user:zoe")
    assert draft.design.spec.states["CHECK"].line == ("manager", "user:zoe")
    form.save(line__way="")
    assert "there is no line here" in errors(draft)[0]


def test_chosen_by_the_requester_in_a_new_state(site, owner):
    draft = Draft(site, owner)
    form = draft.form("state:")
    assert "Choose where it goes" in complaints(form.send(label="Ringi", line__way="chosen"))
    form.save(line__onward="PAID")
    field = draft.design.process.fields["approvers"]
    assert (field.names_people, field.holds_several, field.required) == (True, True, True)
    assert draft.design.spec.states["RINGI"].line == ("field:approvers",)
    assert (draft.outcome("RINGI")["next"], draft.outcome("RINGI", "REJECTED")["ends"]) == (TO_THE_LAST, "denied")
    assert not errors(draft)


def test_an_approval_with_conditions_of_its_own_is_not_replaced(site, owner):
    draft = Draft(site, owner)
    before = draft.design.digest
    assert "rules of its own" in complaints(draft.form("CHECK").send(line__way="chain"))
    assert draft.design.digest == before


def test_a_field_called_turn_is_still_tested_as_a_field(site, owner):
    process = claim("[{to: FINANCE, when: {turn: {gt: 3}}}, {to: PAID, otherwise: true}]")
    draft = Draft(site, owner, process | {"fields": {"turn": {"type": "number"}}})
    form = draft.form("CHECK.APPROVED")
    assert form.html.select_one("[name=next-0-when-0-operand]")["value"] == "3"
    form.save(**{"next-0-when-0-operand": "4"})
    assert draft.outcome()["next"][0]["when"] == {"turn": {"gt": 4}}
