from tests.engine.checks.designs import codes, one_state


def test_an_outcome_that_leads_nowhere():
    assert ("no_next_step", "A.GO") in codes(one_state("by: admins"))


def test_an_outcome_from_everywhere_is_no_next_step():
    text = one_state("ends: complete, child_disabled: true", rest="everywhere: {END: {ends: denied}}")
    assert codes(text) == [("no_next_step", "A")]
