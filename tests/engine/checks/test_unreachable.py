from tests.engine.checks.designs import design, found


def test_states_say_why_and_their_ways_out_are_not_listed():
    process = design("""
        states:
          A: {kind: start, outcomes: {GO: {ends: complete}}}
          B: {outcomes: {GO: {next: C}}}
          C: {kind: denied}
    """)
    whys = [(str(finding.place), finding.message.split(": ")[1]) for finding in found(process, "unreachable")]
    assert whys == [("B", "no outcome leads to it."), ("C", "only unreachable states lead to it.")]
