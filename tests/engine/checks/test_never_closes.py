from tests.engine.checks.designs import codes, one_state


def test_a_disabled_ending_closes_nothing():
    circle = one_state("next: A", rest="everywhere: {END: {ends: denied, child_disabled: true}}")
    assert codes(circle) == [("never_closes", "")]
    assert codes(circle.replace("true", "false")) == []
