"""Choosing what to import, and answering the preview's questions."""

import json
from collections.abc import Iterable, Mapping
from typing import Any
from zlib import crc32

from flask_wtf.file import FileField
from wtforms import Field, SelectChoice, SelectField, StringField, TextAreaField
from wtforms.form import BaseForm

from engine.formats.catalog import READABLE, ImportChoices
from engine.formats.reading import Question
from studio.widgets.base import Form

# Each of these decides what the ones after it are about.
_LAYOUT = ("encoding", "sheet", "header")


class SourceForm(Form):
    file = FileField(
        "File",
        description="A process file (YAML or JSON), a table (Excel or CSV), or BPMN 2.0 from another tool.",
        render_kw={"accept": ",".join(f".{extension}" for extension in READABLE), "required": True},
    )
    cells = TextAreaField(
        "Cells",
        description="Copy them in your spreadsheet, headings included, and paste them here.",
        render_kw={"rows": 12, "wrap": "off", "required": True, "autofocus": True, "spellcheck": "false"},
    )


def question_fields(questions: Iterable[Question]) -> dict[str, list[Field]]:
    """By topic. The encoding, sheet and headings count as columns."""
    topics: dict[str, list[Field]] = {}
    for question in questions:
        options = [SelectChoice(answer, label) for answer, label in question.options.items()]
        unbound: Any = SelectField(question.label, choices=options) if options else StringField(question.label)
        form = BaseForm({(name := f"{question.topic}:{question.subject}"): unbound})
        form.process(data={name: question.answer})
        topics.setdefault("columns" if question.topic in _LAYOUT else question.topic, []).append(form[name])
    return topics


def layout_shown(questions: Iterable[Question], content: bytes) -> str:
    answers = {question.topic: question.answer for question in questions if question.topic in _LAYOUT}
    return json.dumps({**answers, "checksum": crc32(content)})


def choices_from(posted: Mapping[str, str], content: bytes) -> ImportChoices:
    """Answers about the rows and columns are dropped when the cells change, or the way in which they are read."""
    answers: dict[str, dict[str, str]] = {}
    for name, answer in posted.items():
        topic, _, subject = name.partition(":")
        answers.setdefault(topic, {})[subject] = answer
    try:
        shown = dict(json.loads(posted.get("layout", "{}")))
    except (ValueError, TypeError, RecursionError):
        shown = {}
    if shown.get("checksum") != crc32(content):
        answers = {topic: answers.get(topic, {}) for topic in ("kinds", "names")}
    layout: dict[str, str | None] = {}
    columns = answers.get("columns", {})
    for topic in _LAYOUT:
        layout[topic] = answers.get(topic, {}).get("")
        if topic in shown and layout[topic] != shown[topic]:
            columns = {}
            break
    encoding, sheet, header = map(layout.get, _LAYOUT)
    return ImportChoices(encoding, sheet, header, columns, answers.get("kinds", {}), answers.get("names", {}))
