"""A published purchase process, and its people at the site."""

import pytest

from engine.examples import examples
from tests.live import Live
from tests.studio.requests.office import PURCHASE, Office


@pytest.fixture
def office_for(site, visitor):
    return lambda source, key="P": Office(Live(site, source, key), visitor)


@pytest.fixture
def office(office_for):
    return office_for(next(document for document in examples() if PURCHASE in document.processes), PURCHASE)
