"""Processes by how long their search takes."""

import time

from benchmarks.processes import document_of
from benchmarks.shapes import chain, skippable
from engine.definition.design import Design


def tiny():
    return chain(3)


def quick(size=40):
    """Too large to be checked without a child. A request can get stuck in it."""
    settings = chain(size)
    settings["states"]["S1"]["outcomes"]["LOST"] = {"next": "TRAP"}
    settings["states"]["TRAP"] = {"outcomes": {"AGAIN": {"next": "TRAP"}}}
    return settings


def slow(size=200):
    """Its first error, an overlap, is found long before the search ends."""
    settings = skippable(size, "previous")
    settings["states"]["START"]["outcomes"]["APPROVED"]["next"] = [{"to": "A0", "when": {"need0": {"gt": 1000}}}, "A1"]
    return settings


def design_of(settings, key="P"):
    document = document_of(key, **settings)
    return Design(key, document.processes[key], document.library)


def until(holds):
    give_up_at = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < give_up_at
        time.sleep(0.02)
