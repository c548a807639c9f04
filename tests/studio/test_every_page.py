"""Every page, in light and dark and on a phone. `browse` fails the test on any error in the console."""

import re
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.studio.furnished import Furnished
from tests.studio.routes import CALLS

# The first of these who may open a page is the one who is shown most of it.
ROLES = ("visitor", "owner", "root")
MORE = [
    ("approver", "/requests"),
    ("approver", "/requests/1"),
    ("owner", "/processes/P/tests?at=rule:1"),
    ("owner", "/processes/P/form?at=field:size"),
    ("owner", "/new"),
]
PHONE, DESK = {"width": 375, "height": 720}, {"width": 1440, "height": 900}
ENGLISH_ONLY = ("/manual/", "/api/docs")
# What was typed into the furnished site, and the German with which Babel joins a list.
NOT_OURS = re.compile(
    r"zqx\w+|waypost|und|oder|txt|csv|erp|other"
    r"|root|owner|rival|tester|requester|approver|outsider|spare|invited|admin|boss|both|red|blue|empty"
    r"|orders|purchases|review|vote|done|refused|asked|answered|approved|rejected|expired|agreed|too|dear|unused"
    r"|amount|memo|day|size|buyer|quotes|two|tell|call|test",
    re.IGNORECASE,
)
# Addresses, placeholders and German dates.
NO_WORDS = re.compile(
    r"\S*(://|example\.|us-east)\S*|\{[\w:]+\}|(\w\w\., )?(\d+\. )?[A-Z]\w{2,4}\.? 20\d\d|\w+tag|Mittwoch"
)


@pytest.fixture
def furnished(site):
    furnished = Furnished(site)
    furnished.add_requests()
    yield furnished
    furnished.close()


def whole_pages(furnished):
    """With who opens each. Other processes than P, and searches, show the same templates with less in them."""
    for call in CALLS:
        role = next((role for role in ROLES if role in call.who), None)
        if (
            role
            and call.method == "GET"
            and not call.status
            and not any(part in call.url for part in ("HIDDEN", "?q="))
        ):
            url = call.url.format(**furnished.known)
            answer = furnished.send(role, "GET", url)
            is_page = answer.status_code == 200 and answer.data.lstrip().startswith(b"<!doctype")
            if is_page and "Content-Disposition" not in answer.headers:
                yield role, url


def test_no_page_has_an_accessibility_violation_or_scrolls_sideways(furnished, browse):
    routes = furnished.app.url_map.bind("")
    known = {routes.match(urlsplit(c.url.format(**furnished.known)).path)[0] for c in CALLS if c.method == "GET"}
    assert {rule.endpoint for rule in furnished.app.url_map.iter_rules() if "GET" in rule.methods} <= known

    visitors, faults = {}, []
    for role, url in [*whole_pages(furnished), *MORE]:
        if role not in visitors:
            visitors[role] = browse(None if role == "visitor" else role)
        visitor, page = visitors[role], visitors[role].page
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(DESK)
        visitor.go(url)
        faults += [(url, "light", found) for found in visitor.accessibility_violations()]
        if url.startswith("/processes/") and page.locator(".site-bar nav:not(:has([aria-current]))").count():
            faults.append((url, "the site's bar does not say where it is"))
        page.emulate_media(color_scheme="dark")
        page.wait_for_selector("[data-bs-theme=dark]")
        faults += [
            (url, "dark", found) for found in visitor.accessibility_violations("color-contrast", "link-in-text-block")
        ]
        page.set_viewport_size(PHONE)
        if page.locator("html, .site-bar nav").evaluate_all("all => all.some(e => e.scrollWidth > e.clientWidth)"):
            faults.append((url, "scrolls sideways on a phone"))
    assert not faults, "\n".join(map(str, faults))


def english_in(content):
    """The made-up language is in capitals. Addresses, and samples of a file's syntax, are in no language."""
    page = BeautifulSoup(content, "html.parser")
    for unworded in page.select("script, style, code, pre, kbd, time, [translate=no]"):
        unworded.decompose()
    spoken = ("aria-label", "title", "placeholder", "alt", "hx-confirm")
    text = " ".join([page.get_text(" "), *(each[name] for name in spoken for each in page.select(f"[{name}]"))])
    return english_words(text)


def english_words(text):
    words = re.findall(r"[A-Za-z]*[a-z]{2,}", NO_WORDS.sub("", text))
    return {word for word in words if not NOT_OURS.fullmatch(word)}


def test_no_page_has_untranslated_text(other_language, furnished):
    left = {
        url: english_in(furnished.send(role, "GET", url, {"Accept-Language": other_language}).text)
        for role, url in [*whole_pages(furnished), *MORE]
        if not url.startswith(ENGLISH_ONLY)
    }
    assert len(left) > 40
    assert {url: words for url, words in left.items() if words} == {}
