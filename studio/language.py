"""The language in which a page is worded. The API always answers in English."""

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


def install(app: Flask) -> None:
    babel = Babel(
        app, default_translation_directories=str(messages.CATALOGUES), locale_selector=messages.readers_language.get
    )
    with app.app_context():
        languages = list(map(str, babel.list_translations()))

    @app.before_request
    def choose_language() -> None:
        asked = None if is_api_call() else request.accept_languages.best_match(languages)
        messages.readers_language.set(asked or messages.ENGLISH)

    app.jinja_env.globals.update(messages.FOR_TEMPLATES, script_words=script_words)
    app.jinja_env.policies["ext.i18n.trimmed"] = True
