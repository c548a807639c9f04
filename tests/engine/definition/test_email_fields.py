"""What an email field holds, whom it names, and what the checks make of it."""

import pytest

from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.definition.fields.email import EmailField
from engine.definition.words.parts import activity_words
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.generate import generate
from tests.engine.harness import one_state, play, process

FIELDS = "fields: {contact: {type: email}}\n"
TELL = "activities: {TELL: {type: email, to: [field:contact, requester]}}\n"
USER = "test_people: {kim@example.org: {}}\n"


@pytest.mark.parametrize(
    "given",
    ["kim", "kim@", "a@b.org, c@d.org", "Kim <a@b.org>", "a@b.org\nBcc: c@d.org", "a" * 250 + "@b.org", ["a@b.org"]],
    ids=lambda given: str(given)[:12],
)
def test_it_takes_one_address_and_nothing_else(given):
    with pytest.raises(ValueError, match=r"not an email address|one piece of text"):
        EmailField().read(given)


def test_a_scenario_compares_addresses_in_any_case_and_expects_them_as_recipients():
    play(
        one_state("GO: {when: {contact: {eq: O'Neil@Example.org}}, next: END, then: TELL}", FIELDS + TELL),
        """
        start: {data: {contact: nobody}}, refused: invalid_value
        start: {data: {contact: " o'neil@example.org "}}
        decide: GO
        expect: {sent: {TELL: [requester, O'NEIL@example.org]}}
        """,
    )


def test_it_names_nobody_even_where_a_user_has_that_name():
    adding = "activities: {ADD: {type: add_stakeholders, to: field:contact}}"
    settings = one_state("GO: {by: field:contact, next: END}", FIELDS + USER + adding, "on_enter: ADD")
    play(
        settings,
        """
        start: {data: {contact: kim@example.org}}
        expect: {waiting_for: [], stakeholders: []}
        as: kim@example.org, decide: GO, refused: not_allowed
        """,
    )
    misfits = [str(each.place) for each in quick_findings(process(settings)) if each.code == "bad_setting"]
    assert sorted(misfits) == ["A.GO", "activity:ADD"]


def test_an_email_to_it_is_sound_and_says_where_it_goes():
    subject = process(one_state("GO: {next: B, then: TELL}", FIELDS + TELL))
    assert [each for each in check(subject).findings if each.severity == "error"] == []
    assert activity_words(subject, subject.activities["TELL"]) == "emails the address in Contact and the requester"


def test_the_search_tries_the_addresses_that_a_condition_tells_apart():
    known = "{to: B, when: {contact: {in: [someone1@example.org, Someone2@example.org]}}}"
    assert "condition_gap" in {
        each.code for each in check(process(one_state(f"GO: {{next: {known}}}", FIELDS))).findings
    }
    both_ways = process(one_state(f"GO: {{next: [{known}, {{to: END, otherwise: true}}], then: TELL}}", FIELDS + TELL))
    written = generate(both_ways)
    assert written.scenarios and written.left == []
    assert not any(first_failure(DryRun(both_ways), steps) for steps in written.scenarios.values())
