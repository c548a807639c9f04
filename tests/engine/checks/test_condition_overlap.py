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
    assert "choose Y or Z when N is 9" in finding.message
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
