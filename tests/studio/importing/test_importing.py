import io

import pytest
from bs4 import BeautifulSoup

from engine.formats.catalog import READABLE, WRITABLE, write_any
from engine.operations.access import CONSOLE
from engine.operations.designs.processes import list_processes, open_process
from studio.app import create_app
from tests.engine.formats.samples import EXAMPLES, TABLES, transitions

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]
PASTED = "State\tOutcome\tNext state\tRole\n검토\tApprove\tFiled\tClerks\n검토\tReject\tRejected\tClerks\n"


class Page:
    """An answer, whose form can be sent on as a browser would."""

    def __init__(self, client, response):
        self.client, self.response = client, response
        self.html = BeautifulSoup(response.text, "html.parser")
        self.text = self.html.get_text(" ", strip=True)

    def send(self, **changes):
        form, data = self.html.select_one("#preview"), {}
        for control in form.select("input, textarea, option[selected]"):
            value = control.text if control.name == "textarea" else control["value"]
            data.setdefault(control.get("name") or control.parent["name"], []).append(value)
        return Page(self.client, self.client.post(form["action"], data=data | changes))


def upload(client, content, name):
    return Page(client, client.post("/import", data={"file": (io.BytesIO(content), name)}))


def paste(client, cells):
    return Page(client, client.post("/import?from=paste", data={"cells": cells}))


def keys(site):
    return {listing.key for listing in list_processes(site, CONSOLE)}


@pytest.mark.parametrize("extension", [extension for extension in WRITABLE if extension in READABLE])
def test_each_format_is_previewed_and_saved_only_when_confirmed(site, owner, extension):
    preview = upload(owner, write_any(PURCHASE, extension).content, f"p.{extension}")
    assert preview.html.select(".import-diagram svg")
    assert keys(site) == set()
    assert preview.send(confirm="1").response.location.startswith("/processes/PURCHASE_REQUEST/")
    assert ("REVIEW", "APPROVED", "ORDERED") in transitions(
        open_process(site, CONSOLE, "PURCHASE_REQUEST").design.process
    )


def test_the_preview_shows_guesses_findings_and_what_the_library_gains(owner):
    preview = upload(owner, (TABLES / "job-applications.csv").read_bytes(), "jobs.csv")
    assert len(preview.html.select(".import-diagram > svg")) == 2
    for words in ("Guessed to close a request as denied", "names the outcome “Success”", "2 qualifiers"):
        assert words in preview.text
    assert "Make offer" in preview.html.find("h2", string="New in the library").parent.text


def test_another_web_process_can_take_the_confirmation(site, owner):
    preview = upload(owner, write_any(PURCHASE, "yaml").content, "p.yaml")
    owner.application = other = create_app(site.home)
    preview.send(confirm="1")
    other.extensions["site"].database.engine.dispose()
    assert keys(site) == {"PURCHASE_REQUEST"}


def test_the_same_file_again_changes_nothing(site, owner):
    content = (TABLES / "job-applications.csv").read_bytes()
    upload(owner, content, "jobs.csv").send(confirm="1")
    again = upload(owner, content, "jobs.csv")
    assert again.text.count("Here already, unchanged") == 2
    assert "New in the library" not in again.text


def test_replacing_says_what_would_be_lost(owner):
    upload(owner, write_any(PURCHASE, "yaml").content, "p.yaml").send(confirm="1")
    preview = upload(owner, b"format: 1\nprocesses: {PURCHASE_REQUEST: {states: {A: {kind: start}}}}", "p.yaml")
    for words in ("Amount", "Board vote"):
        assert words in preview.html.select_one(".import-losses").text
    assert preview.send(confirm="1").response.status_code == 303


def draft(site, key="PURCHASE_REQUEST"):
    return open_process(site, CONSOLE, key).design


def test_a_table_changes_only_its_arrow_and_exactly_as_previewed(site, owner):
    upload(owner, write_any(PURCHASE, "yaml").content, "p.yaml").send(confirm="1")
    table = write_any(PURCHASE, "csv").content.replace(b"Expired,Refused", b"Expired,Rework")
    preview = upload(owner, table, "p.csv")
    assert (len(preview.html.select(".changes > li")), preview.html.select(".import-losses")) == (1, [])
    colleagues = write_any(PURCHASE, "yaml").content.replace(b"after: 7d", b"after: 9d")
    upload(owner, colleagues, "p.yaml").send(confirm="1")
    again = preview.send(confirm="1")
    assert again.response.status_code == 409
    assert draft(site).spec.states["REVIEW"].outcomes["EXPIRED"].plain()["next"] == "REFUSED"
    assert again.send(confirm="1").response.status_code == 303
    expired = draft(site).spec.states["REVIEW"].outcomes["EXPIRED"].plain()
    assert (expired["after"], expired["next"]) == ("9d", "REWORK")


def test_pasted_cells_that_are_given_a_drafts_name_are_applied_over_it(site, owner):
    upload(owner, write_any(PURCHASE, "yaml").content, "p.yaml").send(confirm="1")
    preview = paste(owner, "State\tOutcome\tNext state\nReview\tExpired\tRefused\n")
    preview.send(**{"names:PASTED_TABLE": "Purchase request"}).send(confirm="1")
    assert draft(site).spec.states["REVIEW"].outcomes["EXPIRED"].after == "7d"


def test_cells_changed_at_the_last_moment_are_previewed_first(site, owner):
    answer = paste(owner, PASTED).send(confirm="1", cells=PASTED.replace("Filed", "Paid"))
    assert (answer.response.status_code, keys(site)) == (409, set())


MISTYPED = "State\tOutcome\tNext state\nAsked\tSend\tDone checking\nDone cheking\tPay\tPaying\nPaying\tFile\tFiled\n"


def test_only_answers_that_were_given_outlive_a_change_of_the_cells(site, owner):
    preview = paste(owner, MISTYPED).send(**{"kinds:PASTED_TABLE.FILED": "cancelled"})
    preview.send(cells=MISTYPED.replace("cheking", "checking")).send(confirm="1")
    kinds = [state.kind for state in draft(site, "PASTED_TABLE").process.states.values()]
    assert kinds == ["start", "normal", "normal", "cancelled"]


def test_states_that_a_slip_cuts_off_are_marked_with_the_likely_name(owner):
    preview = paste(owner, MISTYPED)
    findings = [item.get_text(" ", strip=True) for item in preview.html.select(".import-findings li")]
    assert "No request can ever reach Done cheking. Is “Done checking” a slip" in findings[0]
    assert sum("can ever reach" in finding for finding in findings) == 3


def test_a_column_that_could_be_the_roles_is_asked_about_and_the_answer_outlives_other_cells(site, owner):
    cells = "State\tOutcome\tNext state\tWer\nAsked\tGrant\tGranted\tOffice\n"
    refused = paste(owner, cells).send(confirm="1")
    assert ("What does it hold?" in refused.text, keys(site)) == (True, set())
    refused.send(**{"columns:D": "role"}).send(cells=cells.replace("Office", "Stock")).send(confirm="1")
    assert list(draft(site, "PASTED_TABLE").process.groups) == ["STOCK"]


def test_the_columns_that_are_offered_for_unknown_headings_can_be_accepted(owner):
    assert paste(owner, "Von\tWas\tNach\nA\tgo\tB\n").send().html.select(".import-diagram svg")


def test_a_process_file_in_another_encoding_is_read_once_that_is_chosen(site, owner):
    refused = upload(owner, "format: 1\nprocesses: {휴가: {states: {신청: {kind: start}}}}".encode("cp949"), "a.yaml")
    assert "This is not UTF-8 text" in refused.text
    garbled = refused.send(**{"encoding:": "gb18030"})
    assert "Chinese" in garbled.html.select_one("[name='encoding:'] option[selected]").text
    garbled.send(**{"encoding:": "cp949"}).send(confirm="1")
    assert keys(site) == {"휴가"}


def test_a_name_changed_at_the_last_moment_replaces_nothing_unseen(site, owner):
    upload(owner, write_any(PURCHASE, "yaml").content, "p.yaml").send(confirm="1")
    answer = paste(owner, PASTED).send(confirm="1", **{"names:PASTED_TABLE": "Purchase request"})
    assert "Import and replace" in answer.text
    assert open_process(site, CONSOLE, "PURCHASE_REQUEST").design.spec.fields


def test_the_chosen_name_and_kinds_are_imported(site, owner):
    paste(owner, PASTED).send(confirm="1", **{"names:PASTED_TABLE": "Filing", "kinds:PASTED_TABLE.FILED": "cancelled"})
    states = open_process(site, CONSOLE, "FILING").design.process.states
    assert {key: state.kind for key, state in states.items()} == {
        "검토": "start",
        "FILED": "cancelled",
        "REJECTED": "denied",
    }


def test_another_encoding_reads_the_headings_afresh(owner):
    content = "상태,결과,다음 상태\n신청,제출,심사\n".encode("cp949")
    garbled = upload(owner, content, "a.csv").send(**{"encoding:": "cp932"})
    assert garbled.response.status_code == 422
    assert "심사" in garbled.send(**{"encoding:": "cp949"}).html.select_one(".import-diagram").text


def test_cells_that_were_corrected_are_read_afresh(owner):
    corrected = paste(owner, PASTED).send(cells="Next state\tState\tOutcome\nB\tA\tgo")
    assert "Taken to be the start, since it comes first: “A”" in corrected.text


def test_a_broken_file_or_paste_is_refused_with_its_line_and_what_was_pasted_is_kept(owner):
    broken = upload(owner, b"format: 1\nprocesses:\n  A: {staets: {}}\n", "a.yaml")
    assert (broken.response.status_code, "Line 3" in broken.html.select_one(".field-error").text) == (422, True)
    for cells in ("State\tOutcome\tNext state\tKind\nA\t<b>go\tB\tsoon", 'State\tTo\n"A\tB'):
        refused = paste(owner, cells)
        assert (refused.response.status_code, "Line 2" in refused.text) == (422, True)
        assert refused.html.select_one("textarea").text.strip() == cells


@pytest.mark.parametrize("data", [{}, {"packed": "nonsense", "name": "a.yaml"}, {"packed": "", "layout": "7"}])
def test_a_form_without_a_usable_file_is_refused(owner, data):
    assert owner.post("/import", data=data).status_code == 422


def test_nothing_is_imported_if_one_process_is_someone_elses(site, owner, signed_in):
    upload(owner, write_any(EXAMPLES["TECHNICAL_JOB_APPLICATION"], "yaml").content, "t.yaml").send(confirm="1")
    refused = upload(signed_in("colleague", designer=True), (TABLES / "job-applications.csv").read_bytes(), "jobs.csv")
    assert "you are not its admin" in refused.text
    assert refused.send(confirm="1").response.status_code == 403
    assert keys(site) == {"TECHNICAL_JOB_APPLICATION"}


def test_someone_who_is_no_designer_cannot_add_a_process(site, signed_in):
    assert paste(signed_in("outsider"), PASTED).send(confirm="1").response.status_code == 403
    assert keys(site) == set()


def test_in_a_browser_the_preview_follows_each_choice(site, owner, browse):
    visitor = browse("owner")
    page = visitor.page
    visitor.go("/import?from=paste")
    page.get_by_label("Cells").fill("Draft\tsend\tReview\nReview\tfile\tFiled")
    visitor.press("Preview")
    assert "which column holds the states" in page.get_by_role("alert").inner_text()
    for label, answer in (("Headings", "0"), ("Filed", "denied")):
        page.get_by_label(label, exact=True).select_option(answer)
        visitor.settle()
    page.locator(".import-diagram", has_text="Denied").wait_for()
    page.get_by_label("Name", exact=True).fill("Filing")
    assert visitor.accessibility_violations() == []
    page.get_by_role("button", name="Import", exact=True).click()
    page.wait_for_url("**/processes/FILING/**")
    assert open_process(site, CONSOLE, "FILING").design.process.states["FILED"].kind == "denied"


def test_a_pasted_table_is_named_in_its_readers_language(owner):
    answer = owner.post("/import?from=paste", data={"cells": PASTED}, headers={"Accept-Language": "ja"})
    assert Page(owner, answer).html.select_one("[name^='names:']")["value"] == "貼り付けた表"
