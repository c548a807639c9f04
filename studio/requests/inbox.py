"""The inbox. Its view and filters are all in the address, so that any page can link to a list of requests."""

from collections.abc import Iterable
from contextlib import suppress
from typing import cast, get_args

from flask import Response, render_template, request, url_for
from wtforms import BooleanField, SearchField, SelectField, StringField

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.keys import KeyMap, fold, label_from_key
from engine.definition.spec.scenario import Status
from engine.definition.words.parts import full_path_words, status_words
from engine.messages import say
from engine.operations.data_out.exporting import export_data
from engine.operations.designs.processes import Listing, list_processes, open_process
from engine.operations.errors import Invalid, NotFound
from engine.operations.people.accounts import search_users
from engine.operations.requests.saved_filters import saved_filters
from engine.operations.requests.searching import (
    MAX_PAGE_SIZE,
    NO_FILTERS,
    PAGE_SIZE,
    Filters,
    Page,
    View,
    find_requests,
    inbox_counts,
)
from engine.operations.requests.unfinished import count_unfinished
from studio.context import actor, site, streamed
from studio.deciding.request_form import menu
from studio.deciding.standing import Standing
from studio.inputs.base import Form, trimmed
from studio.inputs.locale import readers_locale
from studio.inputs.picker import user_offer
from studio.inputs.value import ValueInput
from studio.insights.selection import as_arguments, selection_asked, selection_words
from studio.requests import several
from studio.requests.board import by_state
from studio.requests.columns import Columns, own_query
from studio.requests.steps import title_remark_in_a_list

VIEW_LABELS = {"waiting": say("Waiting for me"), "mine": say("Mine"), "overdue": say("Overdue"), "all": say("All")}
_ANY = say("Any")
_INPUT_OF = {"text": "q", "process": "process_key", "status": "with_status", "fields": "value"}


def _offer(field: SelectField, choices: Iterable[tuple[str, str]], blank: str = _ANY) -> None:
    """What the address names is always on offer, even a state that the latest version no longer has."""
    labels = {"": blank, **dict(choices)}
    field.data = next((key for key in labels if fold(key) == fold(field.data)), field.data)
    field.choices = labels | {field.data: labels.get(field.data) or label_from_key(field.data[:100])}


class FilterForm(Form):
    """A form has a `process` and a `status` of its own, so those two inputs go by other names here."""

    q = SearchField(say("Search requests"), filters=[trimmed])
    process_key = menu(say("Process"), name="process")
    state = menu(say("State"))
    with_status = menu(say("Status"), name="status")
    entity = StringField(say("Outside record"), filters=[trimmed])
    field = menu(say("Field"))
    value = ValueInput(say("Field’s value"))
    overdue = BooleanField(say("Only overdue"), false_values=("", "0", "false"))
    stuck = BooleanField(say("Only stuck"), false_values=("", "0", "false"))

    def offer(self, published: list[Listing]) -> Process | None:
        """Gives the process that is chosen."""
        _offer(self.process_key, sorted(((item.key, item.label) for item in published), key=lambda each: fold(each[1])))
        _offer(self.with_status, ((status, status_words(status)) for status in get_args(Status)))
        process, states, fields = None, [], KeyMap[Field]()
        with suppress(NotFound):
            if self.process_key.data:
                process = open_process(site(), actor(), self.process_key.data, published=True).design.process
                states = [(key, full_path_words(process, key)) for key in process.states]
                fields = KeyMap(
                    {key: field for key, field in process.fields.items() if not (field.holds_files or field.holds_rows)}
                )
        blank = _ANY if self.process_key.data else say("Choose a process first")
        _offer(self.state, states, blank)
        _offer(self.field, ((key, field.label) for key, field in fields.items()), blank)
        if field := fields.find(self.field.data):
            self.value.field, self.value.is_lenient = field, True
            self.value.url = url_for("people.search") if field.names_people else ""
            self.value.offers = [user_offer(user) for name in self.value.texts for user in search_users(site(), name)]
        return process

    def asked(self) -> Filters:
        return Filters(
            process=self.process_key.data,
            state=self.state.data,
            status=self.with_status.data or None,
            entity=self.entity.data or "",
            fields={self.field.data: self.value.texts[0]} if self.field.data and self.value.texts else {},
            text=self.q.data or "",
            overdue=self.overdue.data,
            stuck=self.stuck.data,
            sort=request.args.get("sort", ""),
            selection=selection_asked(),
            language=str(readers_locale()),
        )


def _view_asked(filters: Filters) -> View:
    """A link that only filters means every request that fits, not just those that wait for the reader."""
    return cast(View, request.args.get("view") or ("waiting" if filters == NO_FILTERS else "all"))


def data(file: str) -> Response:
    """Every page of the search that is in the address."""
    filters = FilterForm(request.args).asked()
    return streamed(*export_data(site(), actor(), file, filters, _view_asked(filters)))


def inbox() -> tuple[str, int]:
    form, listings = FilterForm(request.args), list_processes(site(), actor())
    process = form.offer([item for item in listings if item.latest_version])
    filters = form.asked()
    view = _view_asked(filters)
    found, is_board = Page([], None), request.args.get("layout") == "board"
    decided = several.decide_ticked() if request.method == "POST" else []
    try:
        limit = MAX_PAGE_SIZE if is_board else PAGE_SIZE
        found = find_requests(site(), actor(), view, filters, cursor=request.args.get("cursor"), limit=limit)
    except Invalid as error:
        form.add_error(str(error), _INPUT_OF.get(error.about or "", error.about))
    rows = list(map(Standing, found.items))
    asked = {item.id: several.asked_of_reader(item) for item in found.items if view == "waiting" and not is_board}
    html = render_template(
        "requests/inbox.html",
        form=form,
        view=view if view in VIEW_LABELS else "all",
        views=VIEW_LABELS,
        counts=inbox_counts(site(), actor()),
        unfinished=count_unfinished(site(), actor()),
        rows=rows,
        title_remarks={item.id: title_remark_in_a_list(item) for item in found.items},
        board=by_state(rows, process, only_yours=view == "waiting") if is_board else None,
        columns=Columns(process, rows),
        saved=saved_filters(site(), actor()),
        own_query=own_query(),
        asked=asked,
        buttons=several.shared_buttons(found.items, asked),
        decided=decided,
        kept_note=request.form.get("note", "") if any(each.left_because for each in decided) else "",
        kept_ticks=several.ticks_left(decided),
        cursor=found.next,
        is_filtered=filters != NO_FILTERS,
        selected=as_arguments(filters.selection),
        selected_words=process and selection_words(filters.selection, process),
        administers=actor().is_admin or any(item.rights.edit for item in listings),
    )
    return html, form.status
