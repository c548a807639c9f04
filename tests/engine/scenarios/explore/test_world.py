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
        "{group:G: {in: group:H}}",
        "{group:G: {in: admins}}",
        "{user:kim: {in: admins}}",
        "{stakeholders: {in: group:G}}",
        "{manager: {in: stakeholders}}",
        "{decider:A: {in: manager}}",
        "{field:owner: {in: [group:G, group:H], not_in: [group:I, group:J, group:K]}}",
        "{field:owner: {in: group:G, not_in: [group:I, group:J, group:K]}, group:H: {in: field:owner}}",
        "{owner: {eq: someone}}",
        "{day: {gt: 2030-01-01, lt: 2030-01-03}}",
    ],
)
@pytest.mark.parametrize("count", ["1", "all"])
def test_both_answers_to_a_condition_are_explored(when, count):
    process = design(f"""
        groups: [G, H, I, J, K, VOTERS]
        actions: {{VOTE: {{by: group:VOTERS, count: {count}}}}}
        activities: {{ADD: {{type: add_stakeholders, to: group:H}}}}
        fields: {{owner: {{type: person, required: true}}, day: {{type: date, required: true}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{needs: VOTE, then: ADD, next: B}}}}}}
          B: {{outcomes: {{GO: {{next: [{{to: Y, when: {when}}}, {{to: Z, otherwise: true}}]}}}}}}
          Y: {{kind: complete}}
          Z: {{kind: complete}}
        rules: [never: Y, never: Z]
    """)
    assert len(found(process, "rule_broken")) == 2


def test_a_group_per_field_names_nobody_while_that_field_is_blank():
    text = """
        fields: {centre: {type: choice, choices: [Sales, IT], required: REQUIRED}}
        groups: {OWNERS: {per: centre}}
        states:
          A:
            kind: start
            by: group:OWNERS
            outcomes: {GO: {next: [{to: Y, when: {requester: {in: group:OWNERS}}}, {to: Z, otherwise: true}]}}
          Y: {kind: complete}
          Z: {kind: complete}
        rules: [never: Y, never: Z]
    """
    required, optional = (design(text.replace("REQUIRED", each)) for each in ("true", "false"))
    assert (len(found(required, "rule_broken")), found(required, "stuck")) == (2, [])
    assert "Centre is blank" in found(optional, "stuck")[0].message
