"""The manual stays short enough to be read."""

from pathlib import Path

MAX_WORDS = 24_700


def test_the_manual_keeps_within_its_words():
    pages = [Path("README.md"), *Path("docs").glob("*.md")]
    assert sum(len(page.read_text("utf-8").split()) for page in pages) <= MAX_WORDS
