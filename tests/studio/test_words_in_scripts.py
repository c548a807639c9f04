"""Scripts say whole messages too, and the page hands them their translations."""

import re

from studio.language import script_sentences
from tests.english import ROOT


def test_every_sentence_of_a_script_is_found():
    source = "".join(file.read_text("utf-8") for file in (ROOT / "studio/static/js").rglob("*.js"))
    said = re.findall(r'\bsay\((?:"([^"]+)")?', source)
    assert set(said) == script_sentences() != set()


def test_a_script_speaks_the_readers_language(other_language, browse, owner):
    page = browse(None, locale=other_language).page
    page.goto("/sign-in")
    assert page.evaluate("say('Downloaded %(file)s.', { file: '$& 100%%' })") == "⟦DOWNLOADED $& 100%%.⟧"
