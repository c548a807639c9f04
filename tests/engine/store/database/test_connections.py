from pathlib import Path

import pytest

from engine.store.database import counters


def advance(site):
    with site.database.write_session() as session:
        return counters.advance(session, "people")


def test_a_failed_write_leaves_nothing_for_the_next_to_commit(any_site):
    before = advance(any_site)
    with pytest.raises(KeyboardInterrupt), any_site.database.write_session() as session:
        counters.advance(session, "people")
        raise KeyboardInterrupt
    assert advance(any_site) == before + 1


def test_disposing_of_the_engine_closes_the_file_and_writing_opens_it_again(site):
    before, journal = advance(site), Path(f"{site.database.engine.url.database}-wal")
    assert journal.exists()
    site.database.engine.dispose()
    assert not journal.exists()
    assert advance(site) == before + 1
