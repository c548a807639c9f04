"""The language in which a page is worded. The API always answers in English."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir
from flask import Flask, request
from flask_babel import Babel

from engine import messages
from studio.api.wire import is_api_call


@cache
def script_sentences() -> frozenset[str]:
    """Whatever the scripts give to `say`."""
    scripts, within_templates = Path(__file__).with_name("static") / "js", {"**.js": {"parse_template_string": True}}
    found = extract_from_dir(scripts, [("**.js", "javascript")], within_templates, {"say": None})
    return frozenset(str(sentence) for _, _, sentence, _, _ in found)


def script_words() -> dict[str, str]:
    language = messages.readers_language.get()
    sentences = () if language == messages.ENGLISH else script_sentences()
    return {sentence: messages.catalogue(language).gettext(sentence) for sentence in sentences}


def _in_readers_language(name: str) -> Callable[..., str]:
    return lambda *words: getattr(messages.catalogue(messages.readers_language.get()), name)(*words)


def install(app: Flask) -> None:
    Babel(app, locale_selector=messages.readers_language.get, configure_jinja=False)  # for the words of WTForms
    languages = messages.languages()

    @app.before_request
    def choose_language() -> None:
        asked = None if is_api_call() else request.accept_languages.best_match(languages)
        messages.readers_language.set(asked or messages.ENGLISH)

    app.jinja_env.add_extension("jinja2.ext.i18n")
    lookups = {name: _in_readers_language(name) for name in ("gettext", "ngettext", "pgettext", "npgettext")}
    app.jinja_env.install_gettext_callables(newstyle=True, **lookups)  # type: ignore[attr-defined]
    app.jinja_env.globals.update(messages.FOR_TEMPLATES, script_words=script_words)
    app.jinja_env.policies["ext.i18n.trimmed"] = True
