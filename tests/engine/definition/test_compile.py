from tests.engine.harness import process

LIBRARY = """{states: {A: {label: Shared, outcomes: [YES, NO, LATER]}},
  outcomes: {NO: {label: Nay, qualifiers: [COST, RISK, TIME]}}, qualifiers: {COST: {label: Too dear}}}"""


def state(settings):
    return process(f"states: {{A: {{kind: start, {settings}}}}}", LIBRARY).states["A"]


def test_an_inherited_outcome_with_no_context_is_not_offered():
    assert list(state("outcomes: {YES: {next: A}}").while_open) == ["YES"]


def test_a_process_has_the_librarys_labels_unless_it_gives_its_own_and_keeps_its_own_order():
    plain = state("outcomes: {NO: {next: A}, YES: {next: A}}")
    assert [plain.label, *(outcome.label for outcome in plain.while_open.values())] == ["Shared", "Nay", "Yes"]
    own = state("label: Ours, outcomes: {NO: {label: Never, next: A}}")
    assert (own.label, own.outcomes["NO"].label) == ("Ours", "Never")


def test_child_disabled_switches_an_outcome_off_and_keeps_its_settings():
    disabled = state("outcomes: {NO: {child_disabled: true, next: A}}")
    assert (list(disabled.while_open), disabled.outcomes["NO"].options[0].path) == ([], "A")


def test_qualifiers_are_the_inherited_ones_not_disabled_plus_those_that_the_context_adds():
    outcome = state("outcomes: {NO: {next: A, qualifiers: {risk: {child_disabled: true}, OURS: {}}}}").outcomes["NO"]
    assert [qualifier.label for qualifier in outcome.qualifiers.values()] == ["Too dear", "Time", "Ours"]
