"""`ROUNDS=20 pytest tests/limits` fuzzes twenty times as long. The seeds stay the same."""

import os

import pytest

from tests.studio.furnished import Furnished


@pytest.fixture
def rounds():
    return lambda usual: range(usual * int(os.environ.get("ROUNDS", 1)))


@pytest.fixture
def furnish(request):
    def furnish(site):
        furnished = Furnished(site)
        request.addfinalizer(furnished.close)
        furnished.add_requests()
        return furnished

    return furnish


@pytest.fixture
def furnished(any_site, furnish):
    return furnish(any_site)
