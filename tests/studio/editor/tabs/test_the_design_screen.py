"""The Design screen in a browser: one selection, and a diagram that follows each edit."""

from playwright.sync_api import expect

from engine.formats.process_file import read_file
from engine.operations.designs.processes import open_process
from tests.studio.designing import JOB, Designer

AWKWARD = ["심사", "面接", "HR: review", "<b>", "a\\", 'R&D "x"']


def test_a_click_in_the_diagram_selects_and_a_save_keeps_the_zoom(designer):
    page = designer.page
    page.locator('#stage [data-place="INTERVIEW"]').click()
    expect(page.locator("#board [aria-current] :is(.name, .where)")).to_have_text(["Interview", "admins"])
    assert page.url.endswith("at=INTERVIEW")

    designer.visitor.press("Zoom in")
    page.evaluate("new Promise(requestAnimationFrame)")
    zoom = page.locator("#stage").evaluate("stage => stage.style.transform")
    page.evaluate("window.sameDocument = true")
    designer.fill(label="Panel talk")
    page.keyboard.press("Enter")
    expect(page.locator("#stage .is-selected")).to_contain_text("Panel talk")
    expect(designer.field("label")).to_be_focused()
    assert page.locator("#stage").evaluate("stage => stage.style.transform") == zoom
    assert page.evaluate("window.sameDocument")

    designer.visitor.press("Undo")
    expect(page.locator("#stage .is-selected")).to_contain_text("Interview")
    designer.visitor.press("Redo")
    expect(designer.field("label")).to_have_value("Panel talk")


def test_findings_show_while_typing_and_deleting_shows_what_refers_to_it(designer):
    page = designer.page
    designer.select("APPLICATION_RECEIVED")
    designer.fill(kind="normal")
    expect(designer.form.locator(".finding")).to_contain_text("start")
    page.once("dialog", lambda question: question.accept())
    designer.select("MAKE_OFFER")
    designer.visitor.press("Delete")
    expect(designer.form.get_by_role("alertdialog")).to_contain_text("Interview › Passed")
    designer.visitor.press("Delete")
    page.locator("#findings-menu summary", has_text="1 error").click()
    designer.visitor.press("Interview › Passed", page.locator("#findings-menu"), role="link")
    expect(designer.form.locator('[data-rows="next"]')).to_contain_text("MAKE_OFFER (missing)")
    expect(page.locator("#stage .mark-error").first).to_be_attached()


def test_outcomes_are_ordered_by_keyboard_and_by_dragging(site, owner, designer):
    def order():
        return list(open_process(site, owner.actor, JOB).design.spec.states["INTERVIEW"].outcomes)

    page = designer.page
    page.locator('[id="grip-INTERVIEW.PASSED"]').focus()
    for _ in range(2):
        page.keyboard.press("ArrowDown")
        designer.visitor.settle()
    assert order() == ["FAILED", "CANDIDATE_CANCELLED", "PASSED", "NO_SHOW"]
    with page.expect_response(lambda answer: "/move" in answer.url):
        grip, first = page.locator('[id="grip-INTERVIEW.NO_SHOW"]'), page.locator('[id="node-INTERVIEW.FAILED"]')
        grip.hover()
        page.mouse.down()
        page.mouse.move(*(first.bounding_box()[axis] + 3 for axis in "xy"), steps=5)
        expect(page.locator("#branch-INTERVIEW li:not(.sortable-fallback)").first).to_contain_text("No show")
        # The findings may come in at any moment, and the outline is drawn again for them.
        with page.expect_response("**/design*"):
            page.evaluate("htmx.trigger(document.body, 'verdict', {has_news: true})")
        designer.visitor.settle()
        page.mouse.up()
    assert order()[0] == "NO_SHOW"


def test_the_table_is_edited_in_place_beside_another_process(site, owner, designer):
    page = designer.page
    designer.visitor.press("Table", role="link")
    page.get_by_label("Beside").select_option(label="Technical job application")
    designer.visitor.settle()
    row = page.locator("#row-INTERVIEW-CANDIDATE_CANCELLED")
    expect(row).to_have_class("differs")
    expect(page.locator("#row-INTERVIEW-PASSED")).not_to_have_class("differs")

    row.get_by_role("checkbox").check()
    designer.visitor.settle()
    designer.visitor.pick(page.locator("#row-INTERVIEW-FAILED select"), "Keep on file")
    expect(page.locator("#toasts")).to_have_text("Saved. Added the state Keep on file.")
    for keys, shown in [("Control+z", 1), ("Control+y", 2)]:
        page.keyboard.press(keys)
        expect(page.locator("#row-INTERVIEW-FAILED .item")).to_have_count(shown)
    expect(page.locator("#undo")).to_be_enabled()
    outcomes = open_process(site, owner.actor, JOB).design.spec.states["INTERVIEW"].outcomes
    assert outcomes["CANDIDATE_CANCELLED"].child_disabled
    assert [option.to for option in outcomes["FAILED"].next] == ["APPLICATION_CLOSED", "KEEP_ON_FILE"]


def test_awkward_names_stay_text_in_pages_diagrams_and_files(owner, browse, tmp_path):
    designer = Designer(browse("owner"))
    page = designer.page
    designer.visitor.go("/new")
    page.get_by_label("Name").fill("<i>심사</i>")
    page.get_by_label("Steps").fill("\n".join(AWKWARD))
    designer.visitor.press("Create")
    designer.outcome("%EC%8B%AC%EC%82%AC", "<script>", "<img src=x>")
    for name in [*AWKWARD, "<script>", "<img src=x>"]:
        expect(page.locator("#board")).to_contain_text(name)
        expect(page.locator("#stage")).to_contain_text(name)
    assert page.locator("main b, main script, main img").count() == 0

    page.locator("#export-menu summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Process file (YAML)").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    library = read_file(tmp_path / download.value.suggested_filename).library
    assert [library.label("state", key) for key in library.states][:6] == AWKWARD


def test_back_returns_to_the_last_selection_unless_that_would_lose_changes(designer):
    page = designer.page
    for place in ("INTERVIEW", "MAKE_OFFER", "MAKE_OFFER", "SEEK_REFERENCES"):
        designer.select(place)
    page.evaluate("window.sameDocument = true")
    designer.fill(label="Not saved")
    with page.expect_event("dialog") as asked:
        page.evaluate("history.back()")
    asked.value.dismiss()
    page.wait_for_url("**at=SEEK_REFERENCES")
    expect(designer.field("label")).to_have_value("Not saved")

    page.once("dialog", lambda question: question.dismiss())
    designer.select("state:")
    expect(page.locator('[id="node-state%3A"]')).to_be_focused()

    designer.save()
    for label in ("Make offer", "Interview"):
        page.go_back()
        expect(designer.field("label")).to_have_value(label)
    assert page.evaluate("window.sameDocument")

    page.set_viewport_size({"width": 800, "height": 600})
    designer.visitor.press("Outline")
    designer.select("MAKE_OFFER")
    expect(designer.field("label")).to_be_in_viewport()
