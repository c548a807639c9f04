"""A diagram's own words are drawn in its reader's language."""

from xml.etree.ElementTree import fromstring

from engine.diagram.picture import inline_diagram
from engine.diagram.view import View
from engine.messages import read_in
from tests.engine.diagram.samples import process_of

STATES = {
    "ASKED": {"kind": "start", "label": "Asked", "due_in": "2d", "outcomes": {"SENT": {"next": "DONE"}, "LOST": {}}},
    "DONE": {"kind": "complete"},
}


def test_each_language_has_a_picture_of_its_own(other_language):
    def shown():
        picture = fromstring(inline_diagram(process, View(details=True)))
        return picture.get("aria-label"), " ".join(picture.itertext())

    process = process_of(STATES)
    name, words = english = shown()
    with read_in(other_language):
        other_name, other_words = shown()
    assert shown() == english
    assert name.startswith("Diagram of")
    assert other_name.startswith("⟦DIAGRAM OF")
    for ours in ("Start", "No next step", "Within"):
        assert ours in words
        assert ours not in other_words
        assert f"⟦{ours.upper()}" in other_words
    assert "Asked" in other_words
