"""The language in which a page is worded. The API always answers in English."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.extract import extract_from_dir
from flask import Flask, request, request_started
from flask.json.provider import DefaultJSONProvider
from flask_babel import Babel, format_percent
from flask_login import current_user

from engine import messages
from engine.operations.people.profile import note_browsers_language
from engine.store.database.outages import DatabaseUnavailable
from studio.api.wire import is_api_call
from studio.auth.sessions import is_public
from studio.context import actor, site
from studio.inputs.locale import readers_locale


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


def _all_worded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _all_worded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_all_worded(each) for each in value]
    return messages.worded(value)


class _WordingJSON(DefaultJSONProvider):
    """Scripts show what they are sent, and an encoder takes a message for its English text."""

    def dumps(self, obj: Any, **kwargs: Any) -> str:
        is_english = messages.readers_language.get() == messages.ENGLISH
        return super().dumps(obj if is_english else _all_worded(obj), **kwargs)


def browsers_language() -> str:
    """The first that we have. Werkzeug's `best_match` would answer `en-US, ko` in Korean, the exact match."""
    tags = (tag.replace("-", "_") for tag, quality in request.accept_languages if quality)
    return messages.known_language(*(code for tag in tags for code in (tag, tag.partition("_")[0].lower())))


def _follow_browser(app: Flask) -> None:
    messages.readers_language.set(messages.ENGLISH if is_api_call() else browsers_language())


def _follow_profile() -> None:
    if is_api_call() or is_public() or not current_user.is_authenticated:
        return
    asked, reader = messages.readers_language.get(), actor()
    messages.readers_language.set(messages.known_language(reader.language, asked))
    if request.accept_languages and asked != (reader.likely_language or messages.ENGLISH):
        with suppress(DatabaseUnavailable):  # The page can do without, and the next one tries again.
            note_browsers_language(site(), reader, asked)


def install(app: Flask) -> None:
    Babel(app, locale_selector=messages.readers_language.get, configure_jinja=False)  # for the words of WTForms
    request_started.connect(_follow_browser, app)  # Before anything can refuse the request.
    app.before_request(_follow_profile)
    app.json = _WordingJSON(app)
    app.jinja_env.policies["json.dumps_function"] = app.json.dumps
    app.jinja_env.add_extension("jinja2.ext.i18n")
    lookups = {name: _in_readers_language(name) for name in ("gettext", "ngettext", "pgettext", "npgettext")}
    app.jinja_env.install_gettext_callables(newstyle=True, **lookups)  # type: ignore[attr-defined]
    app.jinja_env.globals.update(messages.FOR_TEMPLATES, script_words=script_words, readers_locale=readers_locale)
    app.jinja_env.filters.update(percentformat=format_percent)
    app.jinja_env.policies["ext.i18n.trimmed"] = True
