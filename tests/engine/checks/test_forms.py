"""The search through forms whose fields follow one another."""

from datetime import date

import pytest

from engine.checks.thorough import check
from engine.definition.compile import compile_document, compile_process
from engine.formats.process_file import read_file
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from engine.scenarios.writing.generate import generate
from engine.simulation.traffic import made_up_traffic
from tests.engine.checks.designs import CASES, design, found, mended, replayed

ITEMS = """
      items:
        type: table
        required: true
        columns:
          count: {type: number, min: 1, max: 5, decimals: 0, required: true}
          price: {type: number, min: 0, max: 400, decimals: 2, required: true}
          cost: {type: number, computed: {product: [count, price]}}
          receipt: {type: file, required: {cost: {gt: 25}}}
      total: {type: number, computed: {sum: items.cost}}
      remark: {}
"""
DATES = """
      first: {type: date, required: true, min: today}
      last: {type: date, required: true, min: {field: first}}
      total: {type: number, computed: {working_days: [first, last]}}
"""


def routed(fields, when, edit, rest=""):
    return design(f"""
    fields: {fields}
    states:
      A:
        kind: start
        outcomes:
          GO: {{next: [{{to: BOARD, when: {when}}}, {{to: ORDER, otherwise: true}}]}}
          NO: {{ends: denied}}
      BOARD: {{outcomes: {{GO: {{next: Z}}}}}}
      ORDER: {{edit: {edit}, outcomes: {{GO: {{next: Z}}}}}}
      Z: {{kind: complete}}
    {rest}
    """)


def gaps(process):
    errors = check(process).errors
    assert {finding.code for finding in errors} <= {"not_proved"}
    return [about for finding in errors for about in finding.about]


def test_a_total_raised_through_its_rows_after_it_chose_the_route():
    process = routed(ITEMS, "{total: {gt: 5000}}", "items")
    [finding] = found(process, "bypass_by_edit")
    data = replayed(process, finding).request.data
    assert data["total"] == sum(row["count"] * row["price"] for row in data["items"]) > 5000
    assert len(data["items"]) >= 3
    assert "Items" in str(finding.fix) and found(mended(process, finding), "bypass_by_edit") == []


def test_a_total_changes_only_with_what_it_reads():
    rule = "rules: [{reach: Z, only_after: BOARD, when: {total: {gt: 5000}}}]"
    report = check(routed(ITEMS, "{total: {gt: 5000}}", "remark", rule))
    assert not report.errors
    assert found(routed(ITEMS, "{total: {gt: 5000}}", "items", rule), "rule_broken")


@pytest.mark.parametrize("edit", ["last", "first", "[first, last]"])
def test_leave_is_lengthened_with_real_dates(edit):
    process = routed(DATES, "{total: {eq: 15}}", edit)
    [finding] = found(process, "bypass_by_edit")
    data = replayed(process, finding).request.data
    assert data["total"] == 15 and date(2024, 1, 8) <= data["first"] < data["last"]


def test_showing_chooses_no_route_but_blanking_is_a_change():
    fields = (
        "{trip: {type: boolean, required: true}, cost: {type: number, required: true, shown_when: {trip: {eq: true}}}}"
    )
    process = routed(fields, "{cost: {empty: true}}", "trip")
    [finding] = [each for each in check(process).findings if each.code == "bypass_by_edit"]
    assert finding.about[0] == "field:cost" and "cost" not in replayed(process, finding).request.data


def test_a_result_is_blank_only_if_an_operand_can_be():
    assert found(routed(ITEMS, "{total: {gt: 10}}", "remark"), "condition_gap") == []
    optional = ITEMS.replace("decimals: 2, required: true", "decimals: 2")
    [finding] = found(routed(optional, "{total: {gt: 10}}", "remark"), "condition_gap")
    assert finding.scenario[0].start.data["items"][0].get("price") is None


def test_days_are_whole_and_never_negative():
    text = f"""
    fields: {DATES}
    states:
      A:
        kind: start
        outcomes:
          SHORT: {{when: {{total: {{ge: 0, le: 5}}}}, ends: complete}}
          LONG: {{when: {{total: {{ge: 6}}}}, ends: complete}}
    """
    assert not check(design(text)).errors


CAPPED = "{a: {type: number, required: true, min: 0, max: 5}, total: {type: number, computed: {product: [a, 2]}}}"


def test_an_error_that_no_data_shows_is_not_certain():
    process = routed(CAPPED, "{total: {gt: 100}}", "[]", "rules: [{never: BOARD}]")
    assert [finding.code for finding in check(process).errors] == ["not_proved"]


def test_a_warning_that_no_data_shows_is_dropped():
    text = f"""
    fields: {CAPPED}
    states:
      A: {{kind: start, outcomes: {{GO: {{next: [{{to: Z, when: {{total: {{le: 100}}}}}}]}}, NO: {{ends: denied}}}}}}
      Z: {{kind: complete}}
    """
    assert check(design(text)).findings == []


@pytest.mark.parametrize(
    ("edit", "when", "left_out"),
    [
        ("[a, b]", "{total: {le: 100}}", []),
        ("a", "{total: {le: 100}}", ["search:way_out"]),
        ("a", "{a: {gt: 7}}", []),
    ],
)
def test_a_way_out_by_an_edit_counts_only_if_it_is_open_to_every_request(edit, when, left_out):
    text = f"""
    fields:
      a: {{type: number, required: true, min: 1}}
      b: {{type: number, required: true, min: 1}}
      total: {{type: number, computed: {{product: [a, b]}}}}
    states:
      A: {{kind: start, edit: {edit}, outcomes: {{GO: {{next: [{{to: Z, when: {when}}}]}}}}}}
      Z: {{kind: complete}}
    """
    assert gaps(design(text)) == left_out


def test_a_way_out_through_a_field_that_nobody_there_sees_is_not_counted_on():
    text = """
    groups: [A, B]
    fields: {ok: {type: boolean, required: true, visible_to: group:READERS}}
    states:
      S: {kind: start, by: group:A, edit: ok, outcomes: {GO: {next: [{to: Z, when: {ok: {eq: true}}}]}}}
      Z: {kind: complete}
    """
    assert gaps(design(text.replace("READERS", "A"))) == []
    assert gaps(design(text.replace("READERS", "B"))) == ["search:way_out"]


def test_someone_in_two_groups_can_change_a_restricted_field():
    fields = "{amount: {type: number, required: true, visible_to: group:B}}"
    assert found(routed(fields, "{amount: {gt: 10}}", "amount, by: group:A", "groups: [A, B]"), "bypass_by_edit")


def test_a_range_by_another_field_rules_runs_out():
    fields = "{asked: {type: number, required: true}, paid: {type: number, required: true, max: {field: asked}}}"
    rule = "rules: [{never: ORDER, when: {paid: {gt: LIMIT}}}]"
    assert not check(routed(fields, "{asked: {gt: 100}}", "[]", rule.replace("LIMIT", "100"))).errors
    assert found(routed(fields, "{asked: {gt: 100}}", "[]", rule.replace("LIMIT", "99")), "rule_broken")


def test_a_default_is_there_without_being_asked_for_and_can_be_declined():
    rule = "rules: [{never: ORDER}, {never: BOARD, when: {size: {empty: true}}}]"
    unasked = routed("{size: {type: number, default: 5, at_start: false}}", "{size: {eq: 5}}", "[]", rule)
    assert found(unasked, "rule_broken") == []
    [finding] = found(routed("{size: {type: number, default: 5}}", "{size: {empty: false}}", "[]", rule), "rule_broken")
    assert finding.scenario[0].start.data == {"size": None}


def test_several_choices_can_meet_two_conditions():
    text = """
    fields: {tags: {type: choice, choices: [A, B, C], multiple: true, required: true, max: MOST}}
    states:
      S: {kind: start, outcomes: {GO: {next: [{to: X, when: {tags: {in: [A]}}}, {to: Y, when: {tags: {in: [B, C]}}}]}}}
      X: {kind: complete}
      Y: {kind: complete}
    """
    assert found(design(text.replace("MOST", "1")), "condition_overlap") == []
    assert found(design(text.replace("MOST", "2")), "condition_overlap")


def test_several_people_can_be_too_few_for_their_seats():
    text = """
    fields: {panel: {type: person, multiple: true, required: true, min: LEAST}}
    actions: {VOTE: {by: field:panel, count: 2}}
    states: {S: {kind: start, outcomes: {GO: {needs: VOTE, ends: complete}}}}
    """
    assert found(design(text.replace("LEAST", "1")), "stuck")
    assert found(design(text.replace("LEAST", "2")), "stuck") == []


def test_a_number_is_copied_without_its_unit():
    fields = "{asked: {type: number, unit: EUR, required: true}, agreed: {type: number, at_start: false}}"
    text = f"""
    fields: {fields}
    activities: {{COPY: {{type: set_field, field: agreed, value: "{{asked}}"}}}}
    states: {{S: {{kind: start, on_enter: COPY, outcomes: {{GO: {{when: {{agreed: {{le: 100}}}}, ends: complete}}}}}}}}
    """
    assert found(design(text), "stuck")


@pytest.mark.parametrize("name", ["leave", "expense-items"])
def test_a_real_form_is_proved_tested_and_simulated(name):
    [process] = compile_document(read_file(CASES / f"{name}.yaml")).values()
    assert check(process).errors == []
    untested = compile_process(process.key, process.spec.model_copy(update={"scenarios": {}}), process.library)
    written = generate(untested)
    assert written.scenarios and not written.left
    assert not any(first_failure(DryRun(untested, written.people), steps) for steps in written.scenarios.values())
    lives = made_up_traffic(process, 60).lives
    assert 40 < len(lives) < 80
    assert {getattr(event, "state", None) for _, history in lives for event in history} >= process.states.keys()


def test_a_result_is_worked_out_again_after_an_activity():
    text = """
    fields:
      asked: {type: number, required: true}
      paid: {type: number, at_start: false}
      owed: {type: number, computed: {difference: [asked, paid]}}
    activities: {PAY: {type: set_field, field: paid, value: "100"}}
    states:
      A: {kind: start, outcomes: {GO: {then: PAY, next: B}}}
      B: {outcomes: {GO: {next: [{to: Z, when: {owed: {le: 0}}}, {to: Z, when: {owed: {gt: ABOVE}}}]}}}
      Z: {kind: complete}
    """
    assert check(design(text.replace("ABOVE", "0"))).errors == []
    [finding] = found(process := design(text.replace("ABOVE", "50")), "stuck")
    assert 0 < replayed(process, finding).request.data["owed"] <= 50
