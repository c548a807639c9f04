"""What the outcome's form does unasked never opens a way round an approval, or takes a button away."""

import pytest

from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import complaints

LARGE = {"to": "FINANCE", "when": {"amount": {"gt": 1000}}}
OTHERWISE = {"to": "PAID", "otherwise": True}
CONDITION = {"next-0-when-0-subject": "amount", "next-0-when-0-test": "gt", "next-0-when-0-operand": "1000"}


def test_adding_a_condition_turns_the_plain_option_into_otherwise(site, owner):
    draft = Draft(site, owner, claim("[FINANCE, PAID]"))
    draft.form("CHECK.APPROVED").save(**CONDITION)
    assert draft.outcome()["next"] == [LARGE, OTHERWISE]


def test_the_form_shows_that_before_saving_and_the_owner_may_untick_it(site, owner):
    draft = Draft(site, owner, claim("[FINANCE, PAID]"))
    form = draft.form("CHECK.APPROVED")
    form.send("refresh:next-0-when-0-subject", **CONDITION)
    assert form.html.select_one("[name=next-1-otherwise]").has_attr("checked")
    form.save(**{"next-1-otherwise": None})
    form.save(description="The lead chooses")
    assert draft.outcome()["next"] == [LARGE, "PAID"]


def test_an_option_added_beside_a_condition_is_for_other_cases_until_it_gets_one_of_its_own(site, owner):
    draft = Draft(site, owner, claim("{to: FINANCE, when: {amount: {gt: 1000}}}"))
    form = draft.form("CHECK.APPROVED")
    form.add_row("next")
    form.save(**{"next-1-to": "PAID"})
    assert draft.outcome()["next"] == [LARGE, OTHERWISE]
    form.save(**{"next-1-when-0-subject": "amount", "next-1-when-0-test": "le", "next-1-when-0-operand": "1000"})
    assert draft.outcome()["next"] == [LARGE, {"to": "PAID", "when": {"amount": {"le": 1000}}}]


@pytest.mark.parametrize(("state", "name"), [("CHECK", "APPROVED"), ("FINANCE", "APPROVED"), ("FINANCE", "REJECTED")])
def test_its_people_keep_an_outcome_that_gets_a_timer_unless_only_the_clock_is_to_take_it(site, owner, state, name):
    draft = Draft(site, owner)

    def seats():
        return [(each.by, each.count) for each in draft.design.process.states[state].outcomes[name].actions]

    before, form = seats(), draft.form(f"{state}.{name}")
    form.save(after=["3", "d"])
    assert seats() == before != []
    form.save(only_clock="y")
    form.save(after=["4", "d"])
    assert (seats(), draft.outcome(state, name)["after"]) == ([], "4d")
    form.save(only_clock=None)
    assert seats()


def test_a_timer_on_an_outcome_for_every_state_asks_who_keeps_it(site, owner):
    form = Draft(site, owner).form("everywhere:WITHDRAW")
    assert "Choose who may take it" in complaints(form.send(after=["3", "d"]))
    form.save(by="requester")


@pytest.mark.parametrize("state", ["CHECK", "FINANCE"])
def test_an_outcome_with_a_timer_goes_on_following_its_state(site, owner, state):
    draft = Draft(site, owner)
    before = draft.outcome(state, "REJECTED")
    draft.form(f"{state}.REJECTED").save(after=["3", "d"])
    assert "people of its own" not in draft.form(state).html.text
    for chosen, named in [("group:ACCOUNTS",) * 2, (None, "admins"), (["requester", "group:LEADS"],) * 2]:
        draft.form(state).save(by=chosen)
        assert draft.outcome(state, "REJECTED") == before | {"after": "3d", "by": named}
    draft.form(f"{state}.REJECTED").save(after=["", "d"])
    assert draft.outcome(state, "REJECTED") == before


@pytest.mark.parametrize(
    "own",
    [{"after": "3d", "by": "requester"}, {"after": "3d"}, {"by": "group:LEADS"}],
)
def test_an_outcome_that_does_not_follow_its_state_keeps_its_people(site, owner, own):
    process = claim()
    process["states"]["CHECK"]["outcomes"]["REJECTED"] |= own
    draft = Draft(site, owner, process)
    draft.form("CHECK").save(by="group:ACCOUNTS")
    draft.form("CHECK.REJECTED").save(after=["", "d"])
    assert draft.outcome(name="REJECTED").get("by") == own.get("by")


def test_removing_a_timer_keeps_the_people_who_sign_beside_an_action(site, owner):
    draft = Draft(site, owner)
    draft.form("CHECK.REJECTED").save(after=["3", "d"], by="group:LEADS", needs="TWO")
    draft.form("CHECK.REJECTED").save(after=["", "d"])
    assert draft.outcome(name="REJECTED")["by"] == "group:LEADS"
