import pytest

from tests.engine.checks.designs import codes, site


@pytest.mark.parametrize(
    ("yes", "no", "size", "splits"),
    [(3, 2, 4, False), (3, 3, 4, True), ("majority", "majority", 4, True), ("majority", "majority", 5, False)],
)
def test_split_votes(yes, no, size, splits):
    text = f"""
        groups: [G, H]
        started_by: group:H
        actions: {{Y: {{by: "group:G", count: {yes}}}, N: {{by: "group:G", count: {no}}}}}
        states:
          A: {{kind: start, outcomes: {{FOR: {{needs: Y, ends: complete}}, AGAINST: {{needs: N, ends: denied}}}}}}
    """
    assert codes(text, site(range(1, size + 1))) == [("split_vote", "A")] * splits
    casting = text.replace("FOR:", 'CAST: {by: "user:u9", ends: complete}, FOR:')
    assert ("split_vote", "A") not in codes(casting, site(range(1, size + 1)))
