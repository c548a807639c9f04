"""What a sent form holds: a key that makes it safe to repeat, and what the person really typed."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from flask import current_app, request, url_for
from werkzeug.datastructures import MultiDict

from engine.definition.compiled import Process
from engine.definition.fields.file import file_name
from engine.definition.keys import label_from_key
from engine.definition.words.parts import field_label, path_words
from engine.insights.words import qualifier_words
from engine.messages import say, sentences
from engine.operations import seen
from engine.operations.requests.attachments import too_large, upload_file
from engine.store.site.settings import MEGABYTE
from studio.context import actor, site
from studio.deciding.request_form import Surroundings
from studio.inputs.base import trimmed
from studio.inputs.picker import Offer
from studio.inputs.table import typed_rows
from studio.inputs.value import ValueInput


def surroundings(live_url: str, people: Iterable[Offer] = ()) -> Surroundings:
    return Surroundings(
        lambda upload: upload_file(site(), actor(), upload.filename or "", upload.stream),
        list(people),
        url_for("people.search"),
        _file_limits,
        live_url,
    )


def _file_limits() -> dict[str, Any]:
    """So that the browser refuses a file before it has sent it. The rest of the form needs room too."""
    each, together = site().settings().upload_cap, current_app.config["MAX_CONTENT_LENGTH"] - MEGABYTE
    too_many = say("Files sent together can have at most %(size)s MB. Choose fewer.", size=f"{together / MEGABYTE:g}")
    return {
        "data-most-each": each,
        "data-most-together": together,
        "data-too-large": sentences(too_large("{name}", each), say("Choose a smaller file.")),
        "data-too-many": too_many,
    }


def repeat_key() -> str | None:
    """The same only when the very same form is sent again. Each form that we draw has a token of its own."""
    if not request.form.get("once"):
        return None
    files = [(name, upload.filename) for name, upload in request.files.items(multi=True)]
    return seen.fingerprint([request.path, list(request.form.items(multi=True)), files])


def fingerprint(name: str, texts: Iterable[str]) -> str:
    """A form sends one for each value that it was drawn with, which tells what was typed from what was left alone."""
    return f"{name} {seen.fingerprint([text for text in map(trimmed, texts) if text])}"


def _plain(text: str) -> str:
    """A table's rows as a spreadsheet takes them, and a file by its name."""
    try:
        rows = typed_rows([text])
    except ValueError:
        return file_name(text)
    keys = dict.fromkeys(key for row in rows for key in row)
    return "\n".join("\t".join(", ".join(map(file_name, row.get(key, ()))) for key in keys) for row in rows) or text


class Typed:
    """Only what the person entered. A value that they left alone must never undo someone else's change."""

    def __init__(self) -> None:
        self.values: MultiDict[str, str] = MultiDict()
        self._drawn = drawn = set(request.form.getlist("drawn"))
        for name in {**request.form, **request.files, **{each.partition(" ")[0]: "" for each in drawn}}:
            texts = request.form.getlist(name)
            if self._uploads(name) or not name.startswith("data-") or fingerprint(name, texts) not in drawn:
                self.values.setlist(name, texts or [""])

    @staticmethod
    def _uploads(name: str) -> list[str]:
        return [upload.filename for upload in request.files.getlist(name) if upload.filename]

    def over(self, inputs: Iterable[ValueInput]) -> "MultiDict[str, str]":
        """With today's values in the inputs that were left alone."""
        merged = self.values.copy()
        for each in inputs:
            if each.name not in merged:
                merged.setlist(each.name, each.texts)
        return merged

    def clashes_with(self, today: ValueInput) -> bool:
        """Whether it was typed over a value that has changed since, and to something else."""
        name, now = today.name, fingerprint(today.name, today.texts)
        has_changed = now not in self._drawn and any(each.partition(" ")[0] == name for each in self._drawn)
        return has_changed and name in self.values and fingerprint(name, self.values.getlist(name)) != now

    def keep_only(self, names: Container[str]) -> bool:
        """Once the rest is recorded. Gives whether anything is left."""
        self.values = MultiDict([pair for pair in self.values.items(multi=True) if pair[0] in names])
        return bool(self.without_place((), None))

    def keep_files(self, inputs: Iterable[ValueInput]) -> None:
        """Once a form has stored its uploads, so that the next form drawn still has them."""
        for each in inputs:
            if self._uploads(each.name):
                self.values.setlist(each.name, each.texts)

    def drop_data(self) -> bool:
        """Once it is saved. Gives whether anything else was entered."""
        return self.keep_only({name for name in self.values if not name.startswith("data-")})

    def data_beside(self, inputs: Iterable[ValueInput]) -> dict[str, str]:
        """By field, the changes for which these inputs have no place."""
        others = self.values.keys() - {each.name for each in inputs}
        return {name.removeprefix("data-"): self.values[name] for name in others if name.startswith("data-")}

    def without_place(self, shown: Container[str], process: Process | None) -> list[tuple[str, str]]:
        """Label and text of whatever has no input any more."""
        return [entry for name in self.values if name not in shown for entry in self._in_words(name, process)]

    def _in_words(self, name: str, process: Process | None) -> Iterator[tuple[str, str]]:
        kind, _, key = name.partition("-")
        texts = [*map(_plain, self.values.getlist(name)), *self._uploads(name)]
        text = ", ".join(dict.fromkeys(filter(None, map(trimmed, texts))))
        if not text:
            return
        if kind == "data":
            yield field_label(process, key) if process else label_from_key(key), text
        elif kind in ("note", "text"):
            yield say("Note"), text
        elif kind == "qualifier":
            yield say("Why"), qualifier_words(process, "", text) if process else label_from_key(text)
        elif kind == "next":
            yield say("Where next"), path_words(process, text) if process else label_from_key(text)
