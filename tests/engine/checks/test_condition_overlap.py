from tests.engine.checks.designs import design, found


def test_the_one_amount_that_fits_two_options_is_named():
    process = design("""
        fields: {amount: {type: number, required: true}}
        states:
          A: {kind: start, outcomes: {GO: {next: [{to: Y, when: {amount: {ge: 9}}}, {to: Z, when: {amount: {le: 9}}}]}}}
          Y: {kind: complete}
          Z: {kind: complete}
    """)
    [finding] = found(process, "condition_overlap")
    assert "choose Y or Z when Amount is 9" in finding.message
