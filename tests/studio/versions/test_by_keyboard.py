"""A process owner with no mouse: the Library, members, publishing, moving requests on, and going back."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.people.members import roster
from engine.operations.requests.opening import get_request
from tests.engine.harness import one_state
from tests.engine.run.test_tracks import holder, track
from tests.live import Live

FIRST = """
states:
  REVIEW: {kind: start, outcomes: {OK: {next: AUDIT}}}
  AUDIT: {outcomes: {OK: {next: PAID}}}
  PAID: {kind: complete}
"""
WITHOUT_AUDIT = "states: {REVIEW: {kind: start, outcomes: {OK: {next: PAID}}}, PAID: {kind: complete}}"


def test_an_owner_undoes_slips_publishes_migrates_and_goes_back_by_keyboard(site, signed_in, browse):
    signed_in("owner", admin=True)
    signed_in("김민준")
    live = Live(site, FIRST)
    in_audit = live.decide(live.start(), "admin", "OK")
    live.draft(WITHOUT_AUDIT)
    visitor = browse("owner")
    page, keys = visitor.page, visitor.page.keyboard

    def press(key, then_focused=None):
        keys.press(key)
        visitor.settle()
        if then_focused:
            expect(page.locator(f"{then_focused}:focus-visible")).to_be_visible()

    def enter(name):
        visitor.tab_to(page.locator(".btn", has_text=name))
        press("Enter")

    visitor.go("/library/states/?q=rev")
    visitor.tab_to(page.locator("#find"))
    press("ArrowDown")
    press("Enter", "#item-name")
    visitor.tab_to(page.locator("#child-name"))
    keys.insert_text("Tpyo")
    press("Enter", "#child-name")
    expect(page.locator("#listed a")).to_have_text(["Ok", "Tpyo"])
    press("Escape", "#found [aria-current]")
    press("Escape", "#find")
    for _ in ("Qualifiers", "Outcomes", "States", "New state", "Undo"):
        keys.press("Shift+Tab")
    press("Enter", "#redo")
    expect(page.locator("#listed a")).to_have_text(["Ok"])
    press("Control+y")
    expect(page.locator("#listed a")).to_have_text(["Ok", "Tpyo"])

    visitor.go("/processes/P/people")
    visitor.tab_to(page.locator("#add-members-EMPTY-group-ts-control"))
    keys.insert_text("김민준")
    page.locator(".option.active", has_text="김민준").wait_for()
    press("Enter")
    page.get_by_role("button", name="Remove 김민준 from Empty").wait_for()
    press("Shift+Tab")
    press("Enter", "#put-back")
    expect(page.locator("#put-back")).to_have_text("Put back")  # redrawn, though it had the focus
    expect(page.locator("#add-members-EMPTY-group-ts-control")).to_be_visible()
    assert "empty" not in roster(site, CONSOLE, "P").people.groups
    press("Enter", "[aria-label='Remove 김민준 from Empty']")
    assert roster(site, CONSOLE, "P").people.groups["empty"] == {"김민준"}

    enter("Publish")
    enter("Publish version 2")
    enter("Move them to version 2")
    visitor.tab_to(page.get_by_label("Requests in Audit go to"))
    press("ArrowDown", "select")
    enter("Move 1 request")
    expect(page.locator("#toasts")).to_contain_text("Moved 1 request to version 2")
    press("Tab", ".process-body a")
    moved = get_request(site, live["admin"], in_audit.id)
    assert (moved.version, moved.request.state) == (2, "REVIEW")

    enter("Restore as the draft")
    enter("Restore version 1")
    expect(page.locator("#toasts")).to_contain_text("as version 1 was")
    assert "AUDIT" in open_process(site, CONSOLE, "P").design.spec.states


def test_the_preview_follows_a_choice_inside_a_track(site, signed_in, browse):
    signed_in("owner", admin=True)
    live = Live(site, holder())
    live.start()
    live.publish(holder(track().replace("S:", "T:")).replace("Y: ", "Z: "))
    visitor = browse("owner")
    visitor.go("/processes/P/versions/1/migrate")
    visitor.page.get_by_label("Requests in X › S go to").select_option(label="X › T")
    expect(visitor.page.locator("#migration")).to_contain_text("The track Y would stop unfinished in 1 request.")
    expect(visitor.page.locator("#rekeyed")).to_contain_text("does not have Y. A track that only got a new key")
    visitor.press("Move 1 request")
    expect(visitor.page.locator("#toasts")).to_contain_text("Moved 1 request to version 2")


def test_the_preview_follows_the_choice_about_votes(site, signed_in, browse):
    signed_in("owner", admin=True)
    design = one_state("OK: {needs: SIGN, next: B}", "actions: {SIGN: {by: group:RED, count: 2}}")
    live = Live(site, design)
    live.decide(live.start(), "r1", "OK")
    live.publish(design.replace("count: 2", "count: 1"))
    visitor = browse("owner")
    visitor.go("/processes/P/versions/1/migrate")
    preview = visitor.page.locator("#migration")
    visitor.page.get_by_label("Keep them").click()
    expect(preview).to_contain_text("the kept votes would be enough but need confirming")
    visitor.page.keyboard.press("ArrowRight")
    expect(preview).to_contain_text("1 vote would be voided")
    expect(preview).not_to_contain_text("need confirming")
    visitor.press("Move 1 request")
    expect(visitor.page.locator("#toasts")).to_contain_text("Moved 1 request to version 2")
