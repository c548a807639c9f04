"""The log that a page is about. How it is read stands in the address, so any web process can take the next call."""

from typing import Any

from flask import Response, abort, make_response, render_template, request, url_for

from engine.formats.logs.choices import LogChoices
from engine.formats.logs.first_design import USUAL_PERCENT
from engine.messages import say
from engine.operations.jobs.running import Job
from engine.operations.logs.digesting import Digest
from engine.operations.logs.uploads import open_log
from studio.context import actor, go_to, htmx, number_argument, site
from studio.display import url_with
from studio.importing.forms import question_fields

_TOPICS = ("encoding", "sheet", "header", "dates", "timezone")
_COLUMN = "columns:"


def with_prefix(prefix: str) -> dict[str, str]:
    given = request.args.items()
    return {name.removeprefix(prefix): value for name, value in given if name.startswith(prefix) and value}


def percent_asked() -> int:
    return min(number_argument("keep") or USUAL_PERCENT, 100)


class LogPage:
    """Templates know it as `log_page`."""

    def __init__(self, key: str) -> None:
        told = {topic: request.args.get(f"{topic}:", "").strip() for topic in _TOPICS}
        columns = with_prefix(_COLUMN)
        # The columns of one sheet, or of one row of headings, say nothing of another's.
        self.layout = f"{told['sheet']}:{told['header']}"
        if request.args.get("layout", self.layout) != self.layout:
            columns = {}
            told["header"] = told["header"] if request.args["layout"].rpartition(":")[0] == told["sheet"] else ""
        self.upload = open_log(site(), actor(), key, LogChoices(**told, columns=tuple(columns.items())))
        self.name, self.process = self.upload.file.name, request.args.get("process", "")
        self.arguments = {f"{topic}:": answer for topic, answer in told.items() if answer}
        self.arguments |= {_COLUMN + name: holds for name, holds in columns.items()}

    def url(self, endpoint: str, **values: Any) -> str:
        given = {"process": self.process or None, **self.arguments, **values}
        return url_for(f"logs.{endpoint}", log=self.upload.file.key, **given)

    @property
    def first_url(self) -> str:
        return self.url("fit" if self.process else "design")

    def preview_page(self, problem: str = "") -> tuple[str, int]:
        preview = self.upload.preview()
        answers = {question.topic: question.answer for question in preview.questions}
        asked = [
            each._replace(options={"": say("As the rows show"), **each.options}) if each.topic == "dates" else each
            for each in preview.questions
        ]
        fields = [field for group in question_fields(asked).values() for field in group]
        page = render_template(
            "logs/preview.html",
            log_page=self,
            preview=preview,
            problem=preview.problem or problem,
            layout=f"{answers.get('sheet', '')}:{answers.get('header', '')}",
            columns=[field for field in fields if field.name.startswith(_COLUMN)],
            settings=[field for field in fields if not field.name.startswith(_COLUMN)],
        )
        return page, 422 if problem else 200

    def digest(self, with_figures: bool = False) -> Digest:
        """Until the log has been read, the answer is its progress, or its preview with what went wrong."""
        job = self.upload.reading(with_figures, again="again" in request.args)
        if not (job.status == "done" and job.result):
            abort(self._meanwhile(job))
        found: Digest = job.result
        return found

    def _meanwhile(self, job: Job) -> Response:
        if htmx:  # A part of a page was asked for, and the job has expired since the page was drawn.
            return go_to(self.first_url)
        if job.is_over:
            return make_response(self.preview_page(job.problem or say("The reading was stopped.")))
        return make_response(render_template("logs/reading.html", log_page=self, job=job, then=url_with(again=None)))
