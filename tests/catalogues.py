"""A made-up language, in which every message of the source reads in capitals between ⟦ and ⟧."""

import re
from functools import cache

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.mofile import write_mo

from studio.language import script_sentences
from tests.english import ROOT

LANGUAGE = "de"
KEYWORDS = DEFAULT_KEYWORDS | {"say": (1,), "say_in": ((1, "c"), 2), "say_count": (1, 2)}
_SOURCES = [
    (f"{top}/**.{kind}", how) for top in ("engine", "studio") for kind, how in (("py", "python"), ("html", "jinja2"))
]
_OPTIONS = {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
_KEPT = re.compile(r"(%\(\w+\)s|%%|<[^>]*>|&\w+;)")


@cache
def extracted():
    """Each message's id, or its two forms, and its context."""
    found = extract_from_dir(ROOT, _SOURCES, _OPTIONS, KEYWORDS)
    in_scripts = {(sentence, None): "studio/static/js" for sentence in script_sentences()}
    return in_scripts | {(message, context): file for file, _, message, _, context in found}


def _translated(text):
    return f"⟦{''.join(part if _KEPT.fullmatch(part) else part.upper() for part in _KEPT.split(text))}⟧"


def write_catalogue(folder):
    catalogue = Catalog(LANGUAGE, fuzzy=False)
    for message, context in extracted():
        forms = _translated(message) if isinstance(message, str) else tuple(map(_translated, message))
        catalogue.add(message, forms, context=context)
    file = folder / LANGUAGE / "LC_MESSAGES" / "messages.mo"
    file.parent.mkdir(parents=True)
    with file.open("wb") as content:
        write_mo(content, catalogue)
