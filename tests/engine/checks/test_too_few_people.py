import pytest

from engine.checks.quick import quick_findings
from tests.engine.checks.designs import codes, design, one_state, site
from tests.engine.harness import process

QUORUM = one_state("needs: TWO, ends: complete", rest="groups: [G]\nactions: {TWO: {by: group:G, count: 2}}\n")


def test_a_quorum_that_fails_only_when_the_requester_is_in_the_group():
    [finding] = quick_findings(design(QUORUM), site([7, 8]))
    assert finding.code == "too_few_people"
    assert "Yet too few people can do it when u7 is the requester." in finding.message
    assert codes(QUORUM, site([7, 8, 9])) == []
    assert codes(QUORUM + "own_requests: true", site([7, 8])) == []
    assert codes(QUORUM.replace("[G]", "[G, H]") + "started_by: group:H", site([7, 8])) == []


def test_a_shortage_of_test_people_says_so_and_where_to_add_one():
    text = (
        one_state("needs: [L, F], ends: complete")
        + """groups: [LEGAL, FINANCE]
actions: {L: {by: group:LEGAL}, F: {by: group:FINANCE}}
test_people: {both: {groups: [LEGAL, FINANCE]}}"""
    )
    [finding] = quick_findings(design(text))
    assert finding.message.endswith(
        "Yet nobody can do it. Nobody gives two of the votes that it needs. This goes by the test people."
    )
    assert finding.fix == "Add test people to Finance. Or ask for fewer."


def test_a_requester_who_is_routed_elsewhere_is_not_missed():
    text = """
        groups: [G]
        states:
          A:
            kind: start
            outcomes: {GO: {next: [{to: Z, when: {requester: {in: group:G}}}, {to: B, otherwise: true}]}}
          B: {by: group:G, outcomes: {GO: {next: Z}}}
          Z: {kind: complete}
    """
    admins = frozenset(["u1"])
    assert codes(text, site([7], admins=admins)) == []
    assert codes(text.replace("{in:", "{not_in:"), site([7], admins=admins)) == [("too_few_people", "B.GO")]


IN_G = "when: {requester: {in: group:G}}"


@pytest.mark.parametrize(
    ("first", "beside", "warned"),
    [
        (f"after: 0, next: [{{to: Z, {IN_G}}}, B]", "", False),
        (f"by: admins, next: [{{to: Z, {IN_G}}}, B]", "", True),
        ("by: admins, next: B", f"SKIP: {{after: 0, {IN_G}, next: Z}}", False),
        ("by: admins, next: B", f"SKIP: {{after: 1d, {IN_G}, next: Z}}", True),
        ("by: admins, next: B", "SKIP: {after: 0, when: {requester: {in: group:G}, n: {empty: true}}, next: Z}", True),
        ("by: admins, next: [{to: B, when: {requester: {not_in: group:G}, n: {gt: 1}}}, Z]", "", False),
        ("by: admins, next: [{to: B, when: {requester: {in: group:G}, n: {gt: 1}}}, Z]", "", True),
    ],
)
def test_a_requester_goes_where_the_step_would_send_them(first, beside, warned):
    text = f"""
        groups: [G]
        fields: {{n: {{type: number}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{{first}}}}}}}
          B: {{by: group:G, outcomes: {{GO: {{next: Z}}, {beside}}}}}
          Z: {{kind: complete}}
    """
    assert codes(text, site([7], admins=frozenset(["u1", "u2"]))) == [("too_few_people", "B.GO")] * warned


def test_a_file_without_test_people_is_taken_to_have_enough():
    assert codes(QUORUM) == codes(one_state(state="by: manager")) == codes(one_state()) == []


def test_a_named_user_needs_someone_named_beside_them():
    [finding] = quick_findings(design(one_state(state="by: user:boss")))
    assert finding.fix == "Nobody decides their own request. Name someone else as well."
    assert codes(one_state(state='by: ["user:boss", "user:deputy"]')) == []


def test_one_real_requester_without_a_manager_is_named():
    managers = {f"u{number}": "u0" for number in range(1, 50)}
    [finding] = quick_findings(design(one_state(state="by: manager")), site([], 50, managers=managers))
    assert "u0, who can start a request, has no manager" in finding.message


@pytest.mark.parametrize(
    ("first", "by", "warned"),
    [
        ("edit: owner", "field:owner", True),
        ("edit: owner, require: owner", "field:owner", False),
        ("when: {owner: {empty: false}}", "field:owner", False),
        ("by: admins", "decider:A", False),
        ("by: admins, after: 1d", "decider:A", True),
    ],
)
def test_someone_who_may_be_absent_counts_as_nobody(first, by, warned):
    text = f"""
        fields: {{owner: {{type: person}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{{first}, next: B}}}}}}
          B: {{by: "{by}", outcomes: {{GO: {{ends: complete}}}}}}
    """
    assert codes(text) == [("too_few_people", "B.GO")] * warned


@pytest.mark.parametrize(
    ("value", "may_be_blank"),
    [('""', True), ('"{Actor}"', True), ('"{optional}"', True), ('"{Needed}"', False), ('"{requester}"', False)],
)
def test_an_activity_fills_a_person_field_only_with_somebody_who_is_surely_there(value, may_be_blank):
    design = process(f"""
    fields: {{owner: {{type: person}}, optional: {{type: person}}, needed: {{type: person, required: true}}}}
    activities: {{SET: {{type: set_field, field: owner, value: {value}}}}}
    states:
      A: {{kind: start, outcomes: {{GO: {{after: 1h, then: SET, next: B}}}}}}
      B: {{by: field:owner, outcomes: {{OK: {{ends: complete}}}}}}
    """)
    assert any(finding.code == "too_few_people" for finding in quick_findings(design)) == may_be_blank


@pytest.mark.parametrize("multiple", ["false", "true"])
def test_a_field_can_exclude_somebody_who_is_needed_however_many_it_takes(multiple):
    design = process(f"""
    fields: {{involved: {{type: person, multiple: {multiple}}}}}
    actions: {{BOTH: {{by: group:BLUE, count: 2, not_by: field:involved}}}}
    states: {{A: {{kind: start, outcomes: {{OK: {{needs: BOTH, ends: complete}}}}}}}}
    test_people: {{ana: {{groups: BLUE}}, bob: {{groups: BLUE}}}}
    started_by: user:requester
    """)
    assert "too_few_people" in [finding.code for finding in quick_findings(design)]
