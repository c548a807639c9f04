from tests.engine.harness import one_state, play

VOTE = one_state(
    "GO: {needs: TWO, edit: memo, next: END}, VETO: {by: manager, optional: true, edit: size, next: B},"
    "STAMP: {by: user:other, stays: true, then: STAMP}",
    """
    actions: {TWO: {by: group:RED, count: 2}}
    activities: {STAMP: {type: set_field, field: size, value: L}}
    """,
    "edit: amount",
)


def test_a_states_fields_are_changed_by_those_eligible_for_an_awaited_outcome():
    play(
        VOTE,
        """start: {}
        as: boss, edit: {amount: 1}, refused: not_allowed
        as: boss, decide: VETO, data: {amount: 1}, refused: read_only
        as: r1, edit: {amount: 2}
        as: r1, decide: GO, data: {amount: 3}
        expect: {data: {amount: 3}}""",
    )


def test_an_outcomes_fields_are_changed_only_with_a_vote_for_it():
    play(
        VOTE,
        """start: {}
        as: r1, edit: {memo: x}, refused: read_only
        as: r1, decide: GO, data: {size: S}, refused: read_only
        as: boss, decide: VETO, data: {size: S}
        expect: {data: {size: S}}""",
    )


def test_a_real_change_voids_earlier_votes_but_not_the_vote_that_brings_it():
    play(
        VOTE,
        """start: {}
        as: r1, decide: GO
        as: r2, decide: GO, data: {memo: x}
        expect: {state: A, waiting_for: [r1, r3, both]}
        as: r3, decide: GO
        expect: {state: END}""",
    )


def test_set_field_voids_votes_only_when_it_changes_something():
    play(
        VOTE,
        """start: {}
        as: r1, decide: GO
        as: other, decide: STAMP
        as: r2, decide: GO
        as: other, decide: STAMP
        expect: {state: A, waiting_for: [r1, r3, both]}""",
    )


def test_saving_the_same_values_changes_nothing():
    run = play(VOTE, 'start: {data: {amount: 10, memo: "a\\nb"}}\nas: r1, decide: GO')
    before = run.request
    assert play(run, "as: r2, edit: {amount: 10.00}").request == before
    play(run, 'as: r2, decide: GO, data: {memo: "a\\r\\nb "}\nexpect: {state: END}')


def test_a_required_field_is_given_at_the_start_and_cannot_be_cleared():
    play(
        one_state("GO: {next: END}", "fields: {name: {required: true}, late: {at_start: false}}", "edit: [name, late]"),
        """start: {data: {name: " "}}, refused: missing_value
        start: {data: {name: x, late: y}}, refused: read_only
        start: {data: {name: x}}
        edit: {name: null}, refused: missing_value
        decide: GO, data: {name: ""}, refused: missing_value
        edit: {late: y}
        edit: {late: ""}
        expect: {data: {name: x, late: null}}""",
    )
