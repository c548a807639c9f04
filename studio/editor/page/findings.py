"""The buttons of a finding, and the list of those that are intended."""

from flask import Response, make_response, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import HiddenField

from engine.messages import say
from engine.operations.designs import findings
from engine.operations.seen import fingerprint
from studio.context import actor, announce, go_to, site
from studio.editor.page.opening import ProcessPage
from studio.inputs.base import Form
from studio.inputs.text import text_field


class ReasonForm(Form):
    seen = HiddenField()
    why = text_field(say("Why is this meant?"), say("Whoever reviews or publishes the process reads this."), rows=2)


def mend(key: str, finding: str) -> Response:
    mended = findings.mend_finding(site(), actor(), key, finding)
    response = announce(make_response("", 204), "toast", message=say("Mended. Undo takes it back."))
    return announce(response, "draft-reversed", place=str(mended.place))


def accept(key: str, finding: str) -> ResponseReturnValue:
    here, form, shown = ProcessPage(key), ReasonForm(), None
    with form.showing_errors():
        shown = findings.open_finding(site(), actor(), key, finding)[1]
        if form.validate_on_submit():
            findings.accept_finding(site(), actor(), key, finding, form.why.data)
            back = here.url("versions.review") if "review" in request.args else here.place_url(shown.place)
            return go_to(back, say("Accepted as intended. It is now a warning."))
    return render_template("editor/page/accept.html", here=ProcessPage(key), finding=shown, form=form), form.status


def intended(key: str) -> ResponseReturnValue:
    sent = ReasonForm()
    if sent.validate_on_submit():
        withdraws = "withdraw" in request.form
        with sent.showing_errors():
            findings.change_intended(site(), actor(), key, sent.seen.data or "", None if withdraws else sent.why.data)
            return go_to(request.path, say("Withdrawn. Undo brings it back.") if withdraws else say("Saved."))
    here = ProcessPage(key)
    forms = [ReasonForm(formdata=None, seen=fingerprint(entry), why=entry.why) for entry in here.design.spec.intended]
    forms = [sent if form.seen.data == sent.seen.data else form for form in forms]
    return render_template("editor/page/intended.html", here=here, forms=forms, sent=sent), sent.status
