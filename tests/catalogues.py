"""`python -m tests.catalogues [LANGUAGE...]` brings catalogues up to date with the source, and lists what they lack.

Tests also have a made-up language, in which every message reads in capitals between ⟦ and ⟧.
"""

import re
import sys
from contextlib import redirect_stderr
from functools import cache
from io import BytesIO, StringIO
from operator import itemgetter

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

from engine import messages
from studio.language import script_sentences
from tests.english import ROOT

LANGUAGE = "de"
KEYWORDS = DEFAULT_KEYWORDS | {"say": (1,), "say_in": ((1, "c"), 2), "say_count": (1, 2)}
_SOURCES = [
    (f"{top}/**.{kind}", how) for top in ("engine", "studio") for kind, how in (("py", "python"), ("html", "jinja2"))
]
_OPTIONS = {"**.html": {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}}
_KEPT = re.compile(r"(%\(\w+\)s|%%|<[^>]*>|&\w+;)")
_MUST_STAY = re.compile(r"%\(\w+\)s|</?\w+|\{\w+\}")
_HEADING = "# These translations are model-made. The manual says how to correct one."


@cache
def extracted():
    """Each message's id, or its two forms, and its context."""
    # Babel warns of an f-string in any argument, though only an id matters, and `tests.english` looks at those.
    with redirect_stderr(StringIO()):
        found = list(extract_from_dir(ROOT, _SOURCES, _OPTIONS, KEYWORDS))
    in_scripts = {(sentence, None): "studio/static/js" for sentence in sorted(script_sentences())}
    return in_scripts | {(message, context): file for file, _, message, _, context in found}


def _translated(text):
    return f"⟦{''.join(part if _KEPT.fullmatch(part) else part.upper() for part in _KEPT.split(text))}⟧"


def _write(catalogue, file):
    file.parent.mkdir(exist_ok=True)
    with file.open("wb") as content:
        write_po(content, catalogue, width=0, include_lineno=False, ignore_obsolete=True)


def write_catalogue(folder):
    catalogue = Catalog(LANGUAGE, fuzzy=False)
    for message, context in extracted():
        forms = _translated(message) if isinstance(message, str) else tuple(map(_translated, message))
        catalogue.add(message, forms, context=context)
    _write(catalogue, folder / f"{LANGUAGE}.po")


def renewed(language):
    """With an entry for each message of today's source, and the translations that it has."""
    file = messages.CATALOGUES / f"{language}.po"
    known = read_po(BytesIO(file.read_bytes())) if file.exists() else Catalog(language)
    dated = {"creation_date": known.creation_date, "revision_date": known.creation_date}
    catalogue = Catalog(language, header_comment=_HEADING, project="Waypost", version="messages", fuzzy=False, **dated)
    catalogue.msgid_bugs_address = catalogue.last_translator = catalogue.language_team = ""
    for (message, context), source in sorted(extracted().items(), key=itemgetter(1)):
        entry = known.get(message, context)
        catalogue.add(message, entry and entry.string, [(source, None)], context=context)
    return catalogue


def save(catalogue):
    _write(catalogue, messages.CATALOGUES / f"{catalogue.locale}.po")


def problem_with(entry):
    """A translation keeps each placeholder and tag."""
    forms = [entry.string] if isinstance(entry.string, str) else entry.string
    if not forms or not all(forms):
        return "is not translated"
    english = entry.id if isinstance(entry.id, str) else entry.id[-1]
    for form in forms:
        if differing := set(_MUST_STAY.findall(english)) ^ set(_MUST_STAY.findall(form)):
            return f"differs in {' '.join(sorted(differing))}"
        if "%" in _KEPT.sub("", form) and "%" not in _KEPT.sub("", english):
            return "has a stray %"
    return None


if __name__ == "__main__":
    for code in sys.argv[1:] or messages.languages()[1:]:
        save(today := renewed(code))
        for each in today:
            if each.id and (problem := problem_with(each)):
                print(f"{code}: {each.id!r} {problem}")
