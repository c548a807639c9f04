"""`WAYPOST_TEST_SEEDS=200 pytest` gives the property tests that many seeds."""

import os


def seeds(usual):
    return range(int(os.environ.get("WAYPOST_TEST_SEEDS", usual)))
