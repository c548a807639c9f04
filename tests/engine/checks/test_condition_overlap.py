import pytest

from engine.checks.thorough import check
from tests.engine.checks.designs import design, fault, found, mended, replayed


def routing(options, more=""):
    return design(f"""
        fields: {{n: {{type: number, required: true}}, urgent: {{type: boolean, required: true}}}}
        groups: [G, H]
        states:
          A: {{kind: start, outcomes: {{GO: {{next: [{options}], {more}}}}}}}
          X: {{kind: complete}}
          Y: {{kind: complete}}
          Z: {{kind: complete}}
    """)


def test_the_one_amount_that_fits_two_options_is_named():
    [finding] = found(routing("{to: Y, when: {n: {ge: 9}}}, {to: Z, when: {n: {le: 9}}}"), "condition_overlap")
    assert finding.message == "The decider can choose Y or Z. This happens when N is 9."
    assert finding.mend is None


def test_a_plain_option_beside_a_condition_is_mended_by_keeping_it_for_all_other_cases():
    process = routing("{to: X, when: {n: {gt: 1000}}}, Y, Z")
    [finding] = found(process, "condition_overlap")
    assert (finding.severity, finding.about) == ("error", ("X", "Y", "Z"))
    assert finding.mend.label == "Keep Y and Z for all other cases"
    assert {each.code for each in check(mended(process, finding)).findings} == {"unused"}


def test_the_clock_passes_over_the_director():
    process = fault("overlap-at-once.yaml")
    [finding] = found(process, "condition_overlap")
    request = replayed(process, finding).request
    assert (request.state, 100 <= request.data["amount"] <= 500) == ("PAID", True)
    assert "So Director can be skipped." in finding.message


@pytest.mark.parametrize("after", ["0", "2d"])
@pytest.mark.parametrize(
    ("options", "overlaps"),
    [
        ("{to: X, when: {n: {gt: 50}}}, {to: Y, when: {n: {gt: 10}}}, Z", False),
        ("{to: X, when: {n: {gt: 10}, urgent: {eq: true}}}, {to: Y, when: {n: {gt: 10}}}, Z", False),
        ("{to: X, when: {n: {gt: 10}}}, {to: Y, when: [{n: {gt: 10}}, {urgent: {eq: true}}]}, Z", False),
        ("{to: X, when: {n: {gt: 10}}}, {to: X, when: {urgent: {eq: true}}}, Z", False),
        ("{to: X, when: {requester: {in: 'group:G'}, n: {gt: 9}}}, {to: Y, when: {requester: {in: 'group:G'}}}", False),
        (
            "{to: X, when: {requester: {in: 'group:G'}}}, {to: Y, when: {requester: {in: ['group:G', 'group:H']}}}",
            False,
        ),
        ("X, Y", False),
        ("{to: X, when: {n: {gt: 10}}}, {to: Y, when: {n: {gt: 50}}}, Z", True),
        ("{to: X, when: {n: {gt: 10}}}, {to: Y, when: {n: {gt: 10}}}, Z", True),
        ("{to: X, when: {n: {gt: 10}}}, {to: Y, when: {urgent: {eq: true}}}, Z", True),
        ("{to: X, when: {requester: {in: 'group:G'}}}, {to: Y, when: {requester: {in: 'group:H'}}}, Z", True),
        ("Z, {to: X, when: {n: {gt: 10}}}", True),
        ("Z, {to: X, when: {requester: {in: admins}}}", True),
    ],
)
def test_the_clock_may_take_a_narrower_case_first(options, overlaps, after):
    assert bool(found(routing(options, f"after: {after}"), "condition_overlap")) == overlaps


def test_a_person_may_not_choose_even_between_a_narrower_case_and_a_wider_one():
    assert found(routing("{to: X, when: {n: {gt: 50}}}, {to: Y, when: {n: {gt: 10}}}"), "condition_overlap")


def test_each_overlap_at_one_place_has_its_own_finding():
    process = routing(
        "{to: X, when: {n: {le: 10}}}, {to: Y, when: {n: {ge: 10, le: 50}}}, {to: Z, when: {n: {ge: 50}}}"
    )
    assert {finding.about for finding in found(process, "condition_overlap")} == {("X", "Y"), ("Y", "Z")}


def test_only_a_state_that_the_other_way_does_not_come_to_can_be_skipped():
    process = design("""
        fields: {n: {type: number, required: true}}
        states:
          A: {kind: start, outcomes: {GO: {next: [ORDER, {to: BOARD, when: {n: {eq: 9}}}]}}}
          BOARD: {outcomes: {GO: {next: ORDER}, NO: {ends: denied}}}
          ORDER: {outcomes: {GO: {ends: complete}, BACK: {next: A}}}
    """)
    [finding] = found(process, "condition_overlap")
    assert (
        finding.message == "The decider can choose Order or Board. So Board can be skipped. This happens when N is 9."
    )


def timed(first, second, after, later=None, rest=""):
    return design(f"""
        fields: {{n: {{type: number, required: true}}}}
        states:
          A:
            kind: start
            outcomes: {{ONE: {{after: {after}, {first}}}, TWO: {{after: {later or after}, {second}}}, GO: {{next: Z}}}}
          BOARD: {{outcomes: {{GO: {{next: Z}}}}}}
          Z: {{kind: complete}}
        {rest}
    """)


SMALL, LARGE = "when: {n: {le: 500}}, next: Z", "when: {n: {ge: 100}}, next: BOARD"


@pytest.mark.parametrize("after", ["0", "2d"])
@pytest.mark.parametrize(
    ("first", "second", "overlaps"),
    [
        (SMALL, LARGE, True),
        ("next: Z", LARGE, True),
        ("when: {n: {le: 500}}, ends: complete", LARGE, True),
        ("next: [{to: Z, when: {n: {le: 500}}}]", "next: [{to: BOARD, when: {n: {ge: 100}}}]", True),
        ("when: {n: {lt: 100}}, next: Z", LARGE, False),
        ("when: {n: {ge: 900}}, next: Z", LARGE, False),
        ("when: {n: {ge: 0}}, next: [{to: Z, when: {n: {ge: 900}}}]", LARGE, False),
        (SMALL, "next: BOARD", False),
        (SMALL, LARGE.replace("BOARD", "Z"), False),
    ],
)
def test_timed_outcomes_that_are_due_together_are_judged_as_options_are(first, second, overlaps, after):
    findings = found(timed(first, second, after), "condition_overlap")
    assert [(str(each.place), each.about) for each in findings] == [("A", ("A.ONE", "A.TWO"))] * overlaps
    assert all("ahead of A › Two, whose condition holds too. So Board can be" in each.message for each in findings)


def test_timed_outcomes_may_overlap_at_different_times_or_by_intent():
    assert not found(timed(SMALL, LARGE, "1d", "2d"), "condition_overlap")
    assert found(timed(SMALL, LARGE, "1d", "24h"), "condition_overlap")
    intended = "intended: [{finding: condition_overlap, at: A, about: [A.ONE, A.TWO], why: Meant}]"
    assert [each.why for each in found(timed(SMALL, LARGE, "1d", rest=intended), "condition_overlap")] == ["Meant"]
