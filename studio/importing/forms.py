"""Choosing what to import, and answering the preview's questions."""

from collections.abc import Iterable
from typing import Any

from flask_wtf.file import FileField
from wtforms import Field, SelectChoice, SelectField, StringField, TextAreaField
from wtforms.form import BaseForm

from engine.formats.catalog import READABLE
from engine.formats.importing.choices import Question
from engine.messages import say
from studio.inputs.base import Form

_LAYOUT = ("encoding", "sheet", "header")


class SourceForm(Form):
    file = FileField(
        say("File"),
        description=say("A process file (YAML or JSON), a table (Excel, CSV or Markdown), or another tool’s BPMN 2.0."),
        render_kw={"accept": ",".join(f".{extension}" for extension in READABLE), "required": True},
    )
    cells = TextAreaField(
        say("Cells"),
        description=say("Copy them in your spreadsheet, headings included, and paste them here."),
        render_kw={"rows": 12, "wrap": "off", "required": True, "autofocus": True, "spellcheck": "false"},
    )


def field_name(question: Question) -> str:
    return f"{question.topic}:{question.subject}"


def shown_answer(question: Question) -> str:
    return "" if question.open else question.answer


def question_fields(questions: Iterable[Question]) -> dict[str, list[Field]]:
    """By topic. The encoding, sheet and headings count as columns."""
    topics: dict[str, list[Field]] = {}
    for question in questions:
        answers = {"": say("Choose…"), **question.options} if question.open else question.options
        options = [SelectChoice(answer, label) for answer, label in answers.items()]
        unbound: Any = StringField(question.label)
        if options:
            unbound = SelectField(question.label, choices=options, render_kw={"data-open": question.open})
        form = BaseForm({(name := field_name(question)): unbound})
        form.process(data={name: shown_answer(question)})
        topics.setdefault("columns" if question.topic in _LAYOUT else question.topic, []).append(form[name])
    return topics
