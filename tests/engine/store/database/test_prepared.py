import pytest
from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError

from engine.store.database.prepared import Prepared
from engine.store.tables.site import SiteSetting


def test_a_failure_is_sqlalchemys_own_hides_the_values_and_rolls_back(any_site):
    row = {"name": "twice", "value": "confidential"}
    with pytest.raises(IntegrityError) as error, any_site.database.write_connection() as connection:
        Prepared(insert(SiteSetting)).run(connection, row, row)
    assert "confidential" not in str(error.value)
    with any_site.database.read_connection() as connection:
        assert connection.scalar(select(SiteSetting.value).filter_by(name="twice")) is None
