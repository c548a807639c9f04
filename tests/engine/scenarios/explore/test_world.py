import pytest

from tests.engine.checks.designs import design, found


@pytest.mark.parametrize(
    "when",
    [
        "{requester: {in: group:G}}",
        "{requester: {in: admins}}",
        "{manager: {in: group:G}}",
        "{manager: {empty: true}}",
        "{group:G: {empty: true}}",
        "{field:owner: {in: requester}}",
        "{field:owner: {in: group:G}}",
        "{decider:A: {in: group:G}}",
        "{owner: {eq: someone}}",
        "{day: {gt: 2030-01-01, lt: 2030-01-03}}",
    ],
)
def test_both_answers_to_a_condition_are_explored(when):
    process = design(f"""
        groups: [G]
        fields: {{owner: {{type: person, required: true}}, day: {{type: date, required: true}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{next: B}}}}}}
          B: {{outcomes: {{GO: {{next: [{{to: Y, when: {when}}}, {{to: Z, otherwise: true}}]}}}}}}
          Y: {{kind: complete}}
          Z: {{kind: complete}}
        rules: [never: Y, never: Z]
    """)
    assert len(found(process, "rule_broken")) == 2
