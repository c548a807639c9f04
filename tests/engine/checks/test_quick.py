import pytest

from engine.checks.quick import quick_findings
from engine.run.people import People
from tests.engine.checks.designs import design


def codes(text, people=None):
    return [(finding.code, str(finding.place)) for finding in quick_findings(design(text), people)]


def one_state(outcome="ends: complete", state="", rest=""):
    return f"states: {{A: {{kind: start, outcomes: {{GO: {{{outcome}}}}}, {state}}}}}\n{rest}"


def test_an_empty_draft_gets_one_finding():
    assert codes("states: {}") == [("no_start", "")]


def test_a_missing_name_is_reported_once_and_has_no_consequences():
    process = design("""
        groups: [FINANCE]
        states:
          A: {kind: start, by: group:FINANZE, outcomes: {GO: {next: B}}}
          B: {by: group:finanze, outcomes: {GO: {ends: complete}, NO: {by: group:finance, ends: denied}}}
    """)
    [finding] = quick_findings(process)
    assert "1 other place" in finding.message
    assert "Did you mean Group Finance?" in finding.fix


@pytest.mark.parametrize(
    ("outcomes", "code"),
    [("[LOST]", "unknown_reference"), ("{WON: {child_disabled: true}}", "preset_must_end")],
)
def test_a_preset_gets_one_finding_or_the_other(outcomes, code):
    text = f"""
        states:
          A: {{kind: start, outcomes: {{GO: {{next: B.WON}}}}}}
          B: {{kind: complete, outcomes: {outcomes}}}
    """
    assert codes(text) == [(code, "A.GO")]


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


QUORUM = one_state("needs: TWO, ends: complete", rest="groups: [G]\nactions: {TWO: {by: group:G, count: 2}}\n")


def site(members, size=2000, **more):
    names = frozenset(f"u{number}" for number in range(size))
    return People(names, {"G": frozenset(f"u{number}" for number in members), "H": frozenset(["u0"])}, **more)


def test_a_quorum_that_fails_only_when_the_requester_is_in_the_group():
    [finding] = quick_findings(design(QUORUM), site([7, 8]))
    assert finding.code == "too_few_people"
    assert "when u7 is the requester" in finding.message
    assert codes(QUORUM, site([7, 8, 9])) == []
    assert codes(QUORUM + "own_requests: true", site([7, 8])) == []
    assert codes(QUORUM.replace("[G]", "[G, H]") + "started_by: group:H", site([7, 8])) == []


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


def test_a_file_without_test_people_is_taken_to_have_enough():
    assert codes(QUORUM) == codes(one_state(state="by: manager")) == codes(one_state()) == []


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
    ("yes", "no", "size", "splits"),
    [(3, 2, 4, False), (3, 3, 4, True), ("majority", "majority", 4, True), ("majority", "majority", 5, False)],
)
def test_split_votes(yes, no, size, splits):
    text = f"""
        groups: [G, H]
        started_by: group:H
        actions: {{Y: {{by: "group:G", count: {yes}}}, N: {{by: "group:G", count: {no}}}}}
        states:
          A: {{kind: start, outcomes: {{FOR: {{needs: Y, ends: complete}}, AGAINST: {{needs: N, ends: denied}}}}}}
    """
    assert codes(text, site(range(1, size + 1))) == [("split_vote", "A")] * splits
