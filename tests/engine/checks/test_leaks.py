"""A setting that tells more readers of a restricted field is a bad setting."""

import pytest

from engine.checks.reading import bad_setting
from tests.engine.harness import one_state, process

READERS = {
    "": True,
    ', visible_to: "group:BLUE"': True,
    ', visible_to: ["group:RED", manager, "group:BLUE"]': True,
    ', visible_to: ["group:red", manager]': False,
    ", visible_to: manager": False,
}
FIELDS = [
    "{shown_when: {secret: {gt: 1}}READERS}",
    "{required: {secret: {gt: 1}}READERS}",
    "{type: number, min: {field: secret}READERS}",
    "{type: number, max: {field: double}READERS}",
    "{type: table, columns: {n: {type: number, max: {field: secret}}}READERS}",
    "{type: table, columns: {n: {type: number}, m: {type: number, computed: {sum: [n, secret]}}}READERS}",
]


def found(field="{}", activity="{type: note, text: Hi}", readers='["group:RED", manager]'):
    settings = f"""
        fields:
          secret: {{type: number, visible_to: {readers}}}
          double: {{type: number, computed: {{product: [secret, 2]}}}}
          other: {field}
        activities: {{DO: {activity}}}"""
    return list(bad_setting.findings(process(one_state("OK: {next: B, then: DO}", settings))))


@pytest.mark.parametrize("field", FIELDS)
def test_a_field_may_depend_on_it_only_for_the_same_readers_or_fewer(field):
    assert {readers: bool(found(field.replace("READERS", readers))) for readers in READERS} == READERS


def test_it_may_be_copied_only_for_the_same_readers_or_fewer():
    copy = "{type: set_field, field: other, value: 'Was {Secret}'}"
    assert {readers: bool(found(f"{{type: text{readers}}}", copy)) for readers in READERS} == READERS
    (finding,) = found(activity=copy)
    assert "depends on Secret, yet Other is seen by people who may not see that" in finding.message


@pytest.mark.parametrize("key", ["secret", "double"])
def test_a_note_is_read_by_all(key):
    note = f"{{type: note, text: 'It is {{{key}}}'}}"
    (finding,) = found(activity=note)
    assert (finding.code, str(finding.place)) == ("bad_setting", "activity:DO")
    assert found(activity=note, readers="anyone") == []


def test_only_a_computed_fields_own_readers_can_be_more():
    assert found("{type: number, computed: {sum: [secret]}, visible_to: anyone}") == []
    assert found("{type: number, computed: {sum: [secret]}, visible_to: anyone, shown_when: {secret: {gt: 1}}}")


def test_a_mail_or_a_webhook_may_carry_it():
    assert found(activity="{type: email, to: anyone, text: '{secret}'}") == []
    assert found(activity="{type: webhook, endpoint: erp, fields: secret}") == []
    assert found(activity="{type: email, to: anyone, fields: secret}")


@pytest.mark.parametrize("readers", ["waiting", '"field:other"'])
def test_its_readers_must_name_people(readers):
    assert [str(each.place) for each in found(readers=readers)] == ["field:secret"]


@pytest.mark.parametrize(("title", "state", "place"), [("title: On {day}", "", ""), ("", "due_in: {field: day}", "A")])
def test_a_title_and_a_deadline_are_read_by_all(title, state, place):
    def places(readers):
        settings = f"{title}\nfields: {{day: {{type: date, required: true{readers}}}}}"
        return [each.place.key for each in bad_setting.findings(process(one_state("OK: {next: B}", settings, state)))]

    assert (places(", visible_to: requester"), places("")) == ([place], [])


def test_the_finding_says_which_setting_tells():
    settings = "title: On {day}\nfields: {day: {type: date, required: true, visible_to: requester}}"
    title, deadline = bad_setting.findings(process(one_state("OK: {next: B}", settings, "due_in: {field: day}")))
    assert title.message.startswith("The title of P tells everyone of Day")
    assert deadline.message.startswith("The deadline of A tells everyone of Day")
