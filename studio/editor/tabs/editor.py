"""The selected part's form, and what its buttons do."""

from functools import cached_property
from typing import Any
from uuid import uuid4

from flask import request

from engine.checks.finding import Finding
from engine.checks.quick import quick_findings
from engine.definition.changes.designs import part_lines
from engine.definition.compiled import Outcome
from engine.definition.design import Design
from engine.definition.editing.contexts import part_shown, piece_track, spec_showing
from engine.definition.spec.levels import level_at
from engine.definition.spec.places import Place, part_at
from engine.messages import list_of, say, sentences
from engine.operations.designs import drafts, library
from engine.operations.designs.shown import deletion_fingerprint, form_fingerprint, users_of
from engine.operations.errors import Invalid
from engine.operations.seen import Outdated
from engine.scenarios.playing.cast import cast_of
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import Failure, first_failure
from studio.context import actor, site
from studio.editor.forms.part import PartForm
from studio.editor.page.opening import ProcessPage, tab_of
from studio.editor.parts.catalog import FORMS
from studio.editor.tabs.outline import Branch, branch_of
from studio.editor.tabs.table import outcome_at


def can_show(here: ProcessPage, place: Place) -> bool:
    """It exists, is being added, or is an outcome that its state could have."""
    spec = spec_showing(here.design, place)
    if part_at(spec, place) is not None:
        return True
    if place.outcome is not None:
        known = place.is_new or place.outcome in here.design.library.outcomes
        return part_at(spec, place.parent) is not None and known
    if place.track or place.section == "track":
        return place.is_new and place.section != "track" and level_at(spec, place.track) is not None
    return place.is_new or (place.section == "person" and place.key in cast_of(here.process))


class Editor:
    def __init__(self, here: ProcessPage, place: Place, in_dialog: bool = False, **form_arguments: Any) -> None:
        self.here, self.place, self.in_dialog = here, place, in_dialog
        self.form: PartForm = FORMS[place.kind](here.offers, place, **form_arguments)
        self._tab = (request.view_args or {}).get("tab") or tab_of(place)
        self.scope = "dialog" if in_dialog else "part"
        # A late answer about an earlier form must find nothing of this one to fill.
        self.nonce = uuid4().hex[:8]
        self.is_changed = self.asks_to_delete = False
        self.theirs: list[str] | None = None  # after a conflict, the part as it now is

    @cached_property
    def url(self) -> str:
        """In a dialog, `in_dialog` is the selection behind it."""
        return self.here.tab_url(
            self._tab, self.place, q=request.args.get("q") or None, in_dialog=request.args.get("in_dialog")
        )

    def dialog_url(self, place: Place) -> str:
        return self.here.tab_url(self._tab, place, in_dialog=str(self.place))

    @property
    def title(self) -> str:
        return str(self.form["label"].object_data or self.place.own_key)

    @property
    def outcome(self) -> Outcome | None:
        return outcome_at(self.here.process, self.place)

    @cached_property
    def branch(self) -> Branch:
        return branch_of(self.here.process.states[self.place.key], self.here.design.library)

    @property
    def failure(self) -> Failure | None:
        return first_failure(DryRun(self.here.process), self.form.part or ())

    @cached_property
    def saved_sentences(self) -> dict[str, str]:
        return {} if self.is_changed else self.read_back(self.here.design, self.place)

    def read_back(self, design: Design, place: Place) -> dict[str, str]:
        return {} if part_shown(design, place) is None else self.form.read_back(design, place)

    @property
    def can_change(self) -> bool:
        opened = self.here.opened
        return opened.can_save_tests if self.place.section in drafts.TESTERS_SECTIONS else opened.can_edit

    @cached_property
    def key_is_free(self) -> bool:
        if not self.can_change or self.form.part is None:
            return False
        return drafts.can_change_key(site(), actor(), self.here.key, self.place)

    @cached_property
    def piece(self) -> str | None:
        """The key of the piece that brings this part."""
        track = piece_track(self.here.design.spec, self.place.track)
        return self.here.process.tracks[track].uses if track else None

    @cached_property
    def shared_with(self) -> int:
        """How many other processes use this state, for someone who can change it."""
        if not self.can_change or self.form.part is None or self.piece:
            return 0
        return library.process_counts(site(), "state", [self.place.own_key]).get(self.place.own_key, 1) - 1

    @cached_property
    def uses(self) -> list[Place]:
        return users_of(self.here.design, self.place) if self.form.part is not None else []

    @property
    def question_fingerprint(self) -> str:
        return deletion_fingerprint(self.here.design, self.place)

    @property
    def findings(self) -> list[Finding]:
        return [finding for finding in self.here.findings if finding.place == self.place and self.form.part is not None]

    def save(self) -> Place | None:
        """Where the part now stands, or None if the form has come back with a complaint."""
        form = self.form
        if not form.validate():
            return None
        with form.showing_errors():
            try:
                return drafts.edit_draft(
                    site(), actor(), self.here.key, self.place, form.save_to, seen=form.seen.data or ""
                )
            except Outdated as outdated:
                if self._catch_up():
                    advice = say("What you typed is still below. Save again to replace theirs with it.")
                else:
                    advice = say("What you typed is still below. Saving again adds it anew, beside what is there now.")
                raise Outdated(sentences(str(outdated), advice)) from None
        return None

    def delete(self, asked: str | None) -> bool:
        try:
            drafts.delete_part(site(), actor(), self.here.key, self.place, self.form.seen.data or "", asked)
        except Outdated as outdated:
            self.asks_to_delete = self._catch_up(with_outcomes=self.place.kind == "state")
            if self.asks_to_delete and not self.is_changed:
                self.form = FORMS[self.place.kind](self.here.offers, self.place, formdata=None)
            advice = say("Nothing has been deleted. Look at it again first.") if self.asks_to_delete else ""
            self.form.complain(Outdated(sentences(str(outdated), advice)))
        except Invalid as error:
            self.form.complain(error)
        else:
            return True
        return False

    def _catch_up(self, with_outcomes: bool = False) -> bool:
        """Show what they made of the part, so that going on is a choice. Gives whether it is still there."""
        self.here = ProcessPage(self.here.key)  # Their edit may have come after this request began.
        design, place = self.here.design, self.place
        self.form.seen.data, self.form.part = form_fingerprint(design, place), part_shown(design, place)
        is_there, self.theirs = self.form.part is not None, part_lines(design, place)
        state = design.process.states.get(place.key) if place.section == "state" else None
        if state and state.outcomes and (with_outcomes or not is_there):
            labels = list_of(outcome.label for outcome in state.outcomes.values())
            self.theirs.append(say("Outcomes of %(state)s: %(outcomes)s", state=state.label, outcomes=labels))
        return is_there

    def trial(self) -> tuple[Design, Place, list[Finding]] | None:
        """The draft as saving would leave it, and the findings of this part and those that are new elsewhere."""
        if not self.form.validate():
            return None
        try:
            design, place = drafts.try_change(site(), actor(), self.here.key, self.place, self.form.save_to)
        except Invalid as complaint:
            self.form.add_error(str(complaint))
            return None
        if place == self.place and form_fingerprint(design, place) == form_fingerprint(self.here.design, place):
            return design, place, self.findings  # with those that only exploring finds
        known = {finding[:4] for finding in self.here.findings}
        news = (each for each in quick_findings(design.process) if each.place == place or each[:4] not in known)
        return design, place, [finding for finding in news if not self._is_premature(finding, place)]

    def _is_premature(self, finding: Finding, place: Place) -> bool:
        """What is only just being named leads nowhere and is used by nothing, which is no news."""
        if finding.place != place:
            return finding.code == "no_next_step" and finding.place.kind == "state"
        if finding.code == "unused":
            return self.place.is_new or self.in_dialog
        return finding.code == "no_next_step" and self.place.is_new
