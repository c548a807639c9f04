from datetime import UTC, datetime

import pytest
from sqlalchemy import insert, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import IntegrityError

from engine.store.database.prepared import Prepared
from engine.store.tables.base import UtcMoment
from engine.store.tables.site import SiteSetting


def test_a_failure_is_sqlalchemys_own_hides_the_values_and_rolls_back(any_site):
    row = {"name": "twice", "value": "confidential"}
    with pytest.raises(IntegrityError) as error, any_site.database.write_connection() as connection:
        Prepared(insert(SiteSetting)).run(connection, row, row)
    assert "confidential" not in str(error.value)
    with any_site.database.read_connection() as connection:
        assert connection.scalar(select(SiteSetting.value).filter_by(name="twice")) is None


@pytest.mark.parametrize("moment", ["2024-01-08T09:00+09:00", "0900-12-31T23:59:59.000001Z"])
def test_a_moment_is_stored_on_sqlite_as_sqlalchemy_would(moment):
    moment, dialect = datetime.fromisoformat(moment), sqlite.dialect()
    text = UtcMoment().bind_processor(dialect)(moment)
    assert text == sqlite.DATETIME().bind_processor(dialect)(moment.astimezone(UTC))
    assert UtcMoment().result_processor(dialect, None)(text) == moment
