"""Approvals, data, conditions, activities and time, in a browser and by forms alone."""

from playwright.sync_api import expect

from engine.definition.compile import compile_process
from engine.formats.process_file import read_file
from engine.scenarios.playing.runner import run_scenarios
from tests.studio.designing import Designer


def is_trial(request):
    return "do=try" in (request.post_data or "")


def spell_out(designer, name, letters):
    """The list outlasts the answers to its first letters, or the browser would forget them."""
    page, choices = designer.page, designer.field(name).element_handle()
    # However busy the machine, no letter comes after a pause.
    choices.evaluate("list => list.addEventListener('keydown', () => clearTimeout(list.spelling))")
    with page.expect_response(lambda response: "do=refresh" in (response.request.post_data or "")):
        choices.focus()
        page.keyboard.type(letters)
    page.wait_for_selector("[data-sender]:not(.htmx-request)", state="attached")
    assert choices.evaluate("list => list.isConnected")
    page.keyboard.press("Tab")
    designer.visitor.settle()


def build_purchase(designer, owner):
    designer.create("Purchase")
    designer.add(
        "process:", calendar__timezone="Asia/Seoul", calendar__country="South Korea", calendar__hours="09:00-18:00"
    )

    designer.tab("Form")
    designer.add("field:", label="Amount", type="Number", required=True, min="0")
    designer.add("field:", label="Category", type="Choice", choices="IT\nTRAVEL")
    # The new field's preview is answered only once the field is saved, and is out of date by then.
    designer.select("field:")
    late = []
    designer.page.route("**/form?*", lambda route: late.append(route) if is_trial(route.request) else route.continue_())
    with designer.page.expect_request(is_trial):
        designer.field("label").fill("Order no")
    designer.field("at_start").uncheck()
    designer.page.keyboard.press("Control+Enter")
    expect(designer.page.locator("#board [aria-current]")).to_contain_text("Order no")
    with designer.page.expect_event("requestfinished", is_trial):
        late[0].continue_()
    designer.page.unroute("**/form?*")
    expect(designer.page.locator("#form-preview label")).to_have_text(["Title", "Amount required", "Category"])

    designer.tab("Design")
    designer.select("state:")
    designer.fill(label="Review", by="The requester’s manager", due_in__time=("3", "working days"))
    designer.add_row("reminders")
    designer.fill(**{"reminders-0-after": ("2", "working days"), "reminders-0-every": ("1", "working days")})
    designer.new_part_for(
        "reminders-0-run", label="Remind", to="Whoever it waits for", subject="Still waiting: {title}"
    )
    designer.save()
    designer.post(owner, "state:", label="Ordered", kind="complete")
    designer.post(owner, "state:", label="Withdrawn", kind="cancelled")
    designer.post(owner, "activity:", label="Tell requester", to="requester", subject="{title} is now {state}")
    designer.post(owner, "state:", label="Refused", kind="denied", on_enter="TELL_REQUESTER")
    designer.post(owner, "state:", label="Rework", by="requester", edit=["amount", "category"])

    designer.select("REVIEW.")
    designer.fill(label="Approved", **{"next-0-to": "Board vote"})
    designer.add_row("next-0-when")
    designer.fill(**{"next-0-when-0-subject": "Amount"})
    spell_out(designer, "next-0-when-0-test", "is m")
    designer.fill(**{"next-0-when-0-operand": "5,000"})
    expect(designer.form.locator(".sentence").first).to_have_text("If Amount is more than 5,000.")
    designer.add_row("next")
    designer.fill(**{"next-1-to": "Ordered"})
    expect(designer.field("next-1-otherwise")).to_be_checked()
    designer.fill(**{"next-1-otherwise": False})
    expect(designer.form.locator(".caution")).to_contain_text("Ordered has no condition")
    designer.save(**{"next-1-otherwise": True})
    expect(designer.form.locator(".caution")).to_be_hidden()
    designer.post(owner, "REVIEW.", "Rework", label="Returned", require="note")
    designer.select("REVIEW.")
    designer.fill(label="Rejected", require="A qualifier", **{"next-0-to": "Refused"})
    for number, name in enumerate(["Over budget", "Duplicate", "Not needed"]):
        designer.add_row("qualifiers")
        designer.fill(**{f"qualifiers-{number}-key": name})
    designer.save(**{"qualifiers-1-child_disabled": True})
    designer.post(owner, "REVIEW.", "Refused", label="Expired", after=["7", "d"], only_clock="y")
    designer.post(owner, "REWORK.", "Back to the previous state", label="Resubmitted")

    designer.select("BOARD_VOTE.")
    designer.fill(label="Approved", then="Tell requester", **{"next-0-to": "Ordered"})
    designer.new_part_for("needs", label="Finance approves", by="Finance")
    designer.new_part_for("needs", label="Board approves", by="Board", count="2", not_by="Whoever decided Review")
    designer.save()
    designer.post(owner, "BOARD_VOTE.", "Refused", label="Rejected", by="new:Board")
    designer.add("everywhere:", label="Withdraw", by="The requester", **{"next-0-to": "Withdrawn"})


def test_a_purchase_built_in_forms_passes_the_scenarios_of_its_file(owner, browse, tmp_path):
    designer = Designer(browse("owner"))
    page = designer.page
    build_purchase(designer, owner)

    page.locator("#export-menu summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Process file (YAML)").click()
    download.value.save_as(tmp_path / "built.yaml")
    built, wanted = read_file(tmp_path / "built.yaml"), read_file("tests/cases/purchase.yaml").processes["PURCHASE"]
    spec = built.processes["PURCHASE"].model_copy(
        update={"test_people": wanted.test_people, "scenarios": wanted.scenarios}
    )
    results = run_scenarios(compile_process("PURCHASE", spec, built.library))
    assert [result.message for result in results] == [""] * 6

    # Nobody has set up a group or a test person, and it can be tried all the same.
    designer.visitor.press("Try it", role="link")
    page.get_by_label("Amount").fill("9,000.50")
    designer.visitor.press("Start")
    designer.visitor.press("To the next timer")
    expect(page.locator(".timeline")).to_contain_text("Still waiting: Purchase")
    designer.choose("Approved")
    expect(page.locator("#waiting-for")).to_contain_text("board_member")
    for _ in range(3):
        designer.choose("Approved")
    expect(page.locator("#run-head")).to_contain_text("Ordered")
    expect(page.locator(".timeline")).to_contain_text("Purchase is now Ordered")
