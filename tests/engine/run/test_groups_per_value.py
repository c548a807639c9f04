"""A group whose members belong for some values of one or two fields."""

import random
from itertools import product

import pytest

from engine.checks.reading import bad_setting, too_few_people, unknown_reference
from engine.checks.support.staffing import Staffing
from engine.definition.matrix import Matrix
from engine.definition.spec.scenario import TestPerson as Person
from engine.definition.targets.cells import cell_of, values_in
from engine.formats.errors import FileError
from engine.run.seats.people import People
from engine.run.view.gaps import gaps
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.generate import generate
from tests.engine.harness import play, process, steps

MATRIX = """
fields:
  centre: {type: choice, label: Cost centre, choices: [Sales, "R&D / Labs", Legal]}
  site: {type: choice, choices: [Seoul, Busan]}
groups: {OWNERS: {per: centre}, LOCAL: {per: [centre, site]}}
states:
  BUDGET: {kind: start, by: "group:OWNERS", edit: centre, outcomes: {OK: {next: DONE}}}
  LOCALLY: {kind: start, by: "group:local", outcomes: {OK: {next: DONE}}}
  SORT:
    kind: start
    by: admins
    edit: centre
    outcomes: {OK: {next: [{to: DONE, when: {requester: {in: "group:OWNERS"}}}, {to: BUDGET, otherwise: true}]}}
  DONE: {kind: complete}
test_people:
  sales: {groups: {OWNERS: {centre: sales}, LOCAL: {centre: Sales, site: Seoul}}}
  labs: {groups: {owners: {CENTRE: ["R&D / Labs"]}}}
  busan: {groups: {LOCAL: {site: Busan}}}
  other: {}
"""


def test_it_names_the_members_whose_values_fit_and_follows_the_field():
    play(
        MATRIX,
        """
        start: {state: BUDGET, data: {centre: Sales}}
        expect: {waiting_for: [sales]}
        as: labs, decide: OK, refused: not_allowed
        as: sales, edit: {centre: "R&D / Labs"}
        expect: {waiting_for: [labs]}
        join: {other: OWNERS}
        expect: {waiting_for: [labs, other]}
        as: labs, edit: {centre: null}
        expect: {waiting_for: [], stuck: true}
        """,
    )


@pytest.mark.parametrize(
    ("data", "waited"),
    [
        ("centre: Sales, site: Seoul", "sales"),
        ("centre: Legal, site: Busan", "busan"),
        ("centre: Legal, site: Seoul", ""),
        ("site: Busan", ""),
    ],
)
def test_both_fields_must_fit(data, waited):
    play(MATRIX, f"start: {{state: LOCALLY, data: {{{data}}}}}\nexpect: {{waiting_for: [{waited}]}}")


def test_joining_adds_values_and_leaving_leaves_them_all():
    run = play(
        MATRIX,
        """
        join: {sales: {OWNERS: {centre: Legal}}}
        start: {state: BUDGET, data: {centre: Legal}}
        expect: {waiting_for: [sales]}
        as: sales, edit: {centre: Sales}
        expect: {waiting_for: [sales]}
        leave: {sales: OWNERS}
        expect: {stuck: true}
        start: {state: LOCALLY, data: {centre: Sales, site: Seoul}}
        expect: {waiting_for: [sales]}
        """,
    )
    with pytest.raises(ScriptError, match=r"not a choice of Cost centre\. Did you mean Legal"):
        run.play(*steps("join: {other: {OWNERS: {centre: Legol}}}"))


def test_a_test_is_unknown_while_the_field_is_blank_but_false_for_a_value_with_nobody():
    run = play(MATRIX, "start: {state: SORT}")
    refusal = run.play(*steps("decide: OK")).refusal
    assert (refusal.code, refusal.about) == ("missing_value", "centre")
    play(run, "decide: OK, data: {centre: Legal}\nexpect: {state: BUDGET, stuck: true}")
    assert [gap[:2] for gap in gaps(run.situation, True, "admin")] == [
        ("The group Owners has nobody for this Cost centre.", "group")
    ]
    play(run, "as: sales, start: {state: SORT, data: {centre: Sales}}\ndecide: OK\nexpect: {state: DONE}")


def test_people_are_made_up_only_for_the_values_that_lack_them():
    design = process(MATRIX)
    made = made_up_people(design)
    assert made["owners_member"].plain() == {"groups": {"OWNERS": {"centre": "Legal"}}}
    run = DryRun(design, made)
    for centre, site, state in product(design.fields["centre"].choices, ("Seoul", "Busan"), ("BUDGET", "LOCALLY")):
        play(run, f'start: {{state: {state}, data: {{centre: "{centre}", site: {site}}}}}\nexpect: {{stuck: false}}')


@pytest.mark.parametrize("groups", ["A", ["A", "B"], {"A": {}, "B": {"centre": ["X", "Y"]}}])
def test_memberships_are_written_as_they_were_read(groups):
    assert Person(groups=groups).plain() == {"groups": groups}


def test_cells_keep_values_apart_whatever_they_hold():
    values = ["a/b", "a%2fb", "a", "a/site=b", "a=b", "x" * 500, "x" * 499 + "y", "영업"]
    cells = [cell_of("G", [("centre", value)]) for value in values]
    assert len(set(cells)) == len(values) and max(map(len, cells)) < 120
    assert [values_in(cell) for cell in cells[:5]] == [{"centre": value} for value in values[:5]]


def test_the_values_with_nobody_are_those_in_which_the_step_finds_nobody():
    design, chance = process(MATRIX), random.Random(1)
    matrix, run = Matrix(design, "LOCAL"), play(MATRIX, "start: {state: LOCALLY}")
    lines = [field.choices for field in matrix.fields.values()]
    cells = [matrix.cell(values) for values in product(*((None, *line) for line in lines))]
    (target,) = design.states["LOCALLY"].outcomes["OK"].actions[0].by
    for _ in range(200):
        members = {cell: frozenset([chance.choice("ab")]) for cell in chance.sample(cells, chance.randrange(6))}
        run.people = People(frozenset("a"), members)
        named = {
            each: run.situation.named(target, dict(zip(matrix.fields, each, strict=True))) for each in product(*lines)
        }
        count, found = matrix.uncovered(members, run.people.active)
        expected = [each for each, names in named.items() if "a" not in names]
        assert (count, list(found)) == (len(expected), expected)


def problems(settings):
    design = process(settings)
    return [each.message for check in (bad_setting, unknown_reference) for each in check.findings(design)]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("site: {type: choice, choices: [Seoul, Busan]}", "site: {}", "not a field with a single choice"),
        ("per: [centre, site]", "per: [centre, CENTRE]", "the same field twice"),
        ("{per: centre}", "{per: center}", "enter"),
        ("{centre: sales}", "{centre: Sails}", "Did you mean Sales"),
        ("{centre: sales}", "{site: Seoul}", "not kept per site"),
        ("{centre: sales}", "{centre: []}", "leave it out to mean all"),
        ("states:", "started_by: group:OWNERS\nstates:", "not known until a request exists"),
    ],
)
def test_what_cannot_work_is_an_error(old, new, problem):
    assert problems(MATRIX) == []
    assert any(problem in each for each in problems(MATRIX.replace(old, new)))


def test_three_fields_are_refused():
    with pytest.raises(FileError, match="2 fields at most"):
        process(MATRIX.replace("[centre, site]", "[centre, site, more]"))


ONE_STEP = """
fields: {centre: {type: choice, required: true, choices: [Sales, Labs, Legal]}}
groups: {OWNERS: {per: centre}}
started_by: user:buyer
states:
  SORT: {kind: start, outcomes: {GO: {after: 0, next: BUDGET}}}
  BUDGET: {by: "group:OWNERS", outcomes: {OK: {ends: complete}}}
  DONE: {kind: complete}
test_people: {}
"""


def shortages(settings, **members):
    groups = {cell_of("OWNERS", [("centre", value)]): frozenset(names.split()) for value, names in members.items()}
    people = People(frozenset({"buyer", "a", "b"}), groups)
    return [each.message for each in too_few_people.findings(Staffing(process(settings), people))]


def test_too_few_people_names_the_values():
    need = "Budget › Ok needs Owners (per Centre). "
    assert shortages(ONE_STEP, Sales="a", Labs="gone") == [need + "Yet nobody can do it for Labs and Legal."]
    assert shortages(ONE_STEP, Sales="a", Labs="a", Legal="b") == []
    assert shortages(ONE_STEP, Sales="a", Labs="a", Legal="buyer") == [
        need + "Yet too few people can do it for Legal when one of them is the requester."
    ]
    optional = ONE_STEP.replace("required: true, ", "")
    assert shortages(optional, Sales="a", Labs="a", Legal="b") == [need + "Yet Centre may be blank by then."]
    assert list(too_few_people.findings(Staffing(process(ONE_STEP), None))) == []


def test_a_required_field_is_there_on_the_way_that_shows_it():
    fields = "fields: {paid: {type: boolean, required: true}, centre: {shown_when: {paid: {eq: true}}, "
    routed = ONE_STEP.replace("fields: {centre: {", fields).replace(
        "next: BUDGET", "next: [{to: BUDGET, when: {paid: {eq: true}}}, {to: DONE, otherwise: true}]"
    )
    staff = {"Sales": "a", "Labs": "a", "Legal": "b"}
    assert shortages(routed, **staff) == []
    for doubtful in (routed.replace("BUDGET: {", "BUDGET: {edit: paid, "), routed.replace("true}}}, ", "false}}}, ")):
        assert "may be blank" in shortages(doubtful, **staff)[0]


def test_a_value_that_never_gets_there_needs_nobody():
    routed = ONE_STEP.replace(
        "next: BUDGET", "next: [{to: DONE, when: {centre: {eq: Legal}}}, {to: BUDGET, otherwise: true}]"
    )
    assert shortages(routed, Sales="a", Labs="b") == []
    assert shortages(routed, Sales="a")[0].endswith("for Labs.")


def test_members_for_a_choice_that_is_gone_are_reported():
    (found,) = shortages(ONE_STEP, Sales="a", Labs="a", Legal="b", Marketing="b")
    assert found == "Owners has members for values that it is no longer kept per: marketing."


def test_the_tests_that_are_written_for_it_pass():
    design = process(MATRIX)
    written = generate(design)
    assert len(written.scenarios) > 2
    assert [first_failure(DryRun(design, written.people), each) for each in written.scenarios.values()] == [None] * len(
        written.scenarios
    )
