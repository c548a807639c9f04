import pytest

from engine.checks.quick import quick_findings
from tests.engine.checks.designs import design, one_state


@pytest.mark.parametrize(
    ("place", "text"),
    [
        *(
            ("A.GO", one_state(outcome, rest="fields: {name: {}}\nactions: {X: {}}"))
            for outcome in (
                "ends: complete, next: A",
                "stays: true, after: 1d",
                "stays: true, needs: X",
                "ends: complete, by: admins, needs: X",
                "ends: complete, after: 1d, also_by: admins",
                "ends: complete, require: qualifier",
                "ends: complete, by: waiting",
                "ends: complete, by: field:name",
                "ends: complete, when: {name: {gt: 1}}",
                "next: {to: A, otherwise: true, when: {name: {eq: x}}}",
            )
        ),
        *(
            ("field:f", one_state(rest=f"fields: {{f: {{{field}}}}}"))
            for field in (
                "required: true, at_start: false",
                "min: 1",
                "type: number, min: one",
                "type: number, min: 2, max: 1",
                "type: choice",
                "type: choice, choices: [a, A]",
                "choices: [a]",
                "type: link, url: 'https://example.org/'",
            )
        ),
        *(
            (
                "activity:X",
                one_state(rest=f"fields: {{f: {{type: number, required: true}}}}\nactivities: {{X: {{{x}}}}}"),
            )
            for x in (
                "type: email",
                "type: note, text: Hello, to: admins",
                "type: add_stakeholders, to: waiting",
                "type: set_field, field: f",
                "type: set_field, field: f, value: many",
            )
        ),
        ("A", one_state(state="reminders: {after: 1d}")),
        ("action:X", one_state(rest="actions: {X: {by: manager, not_by: manager}}")),
        ("rule:1", one_state(rest="fields: {f: {type: date}}\nrules: {never: A, when: {f: {gt: soon}}}")),
        ("", one_state(rest="started_by: manager")),
    ],
)
def test_a_contradiction_is_the_only_error(place, text):
    errors = [(f.code, str(f.place)) for f in quick_findings(design(text)) if f.severity == "error"]
    assert errors == [("bad_setting", place)]
