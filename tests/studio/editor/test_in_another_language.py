"""The editor's own words all come from the catalogue."""

import re

from engine.operations.designs.transfer import import_document
from studio.editor.page.opening import tab_of
from tests.studio.editor.parts.test_every_setting_has_a_form import EVERYTHING, PLACES
from tests.studio.forms import Panel

OURS = "label:not(:has(input)), legend, summary, button, .field-help, .eyebrow, .rows-label, h3"


def test_labels_help_and_buttons_are_translated(other_language, site, owner):
    import_document(site, owner.actor, EVERYTHING)
    owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = other_language
    left = set()
    for place in PLACES:
        form = Panel(owner, "ALL", str(place) or "process:", tab_of(place)).html
        texts = [each.get_text(strip=True) for each in form.select(OURS) if not each.has_attr("data-inserts")]
        texts += [each["aria-label"] for each in form.select("[aria-label]")]
        left |= {text for text in texts if re.search(r"\w", text) and "⟦" not in text}
    assert left == set()
    offers = owner.get("/processes/ALL/offers/targets?q=THE REQUESTER").json
    assert offers[0]["label"].startswith("⟦THE REQUESTER")
