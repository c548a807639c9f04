"""A tester's whole job, with no mouse, on a process with a planted fault: a resubmitted request skips its review."""

from pathlib import Path

from click.testing import CliRunner
from playwright.sync_api import expect

from engine.formats.process_file import read_document
from engine.operations.designs.transfer import import_document
from engine.operations.people.members import grant_role
from studio.cli import main
from tests.studio.keys import Keys

SOUND = Path("tests/cases/purchase.yaml").read_text(encoding="utf-8")
FAULTY = SOUND[: SOUND.index("    rules:")].replace("next: previous", "next: ORDERED")


def test_a_tester_covers_a_process_finds_its_fault_and_runs_the_tests(site, owner, signed_in, browse, tmp_path):
    import_document(site, owner.actor, read_document(FAULTY.encode()))
    signed_in("tester")
    grant_role(site, owner.actor, "PURCHASE", "tester", ["tester"])
    keys = Keys(browse("tester"))
    keys.visitor.go("/processes/PURCHASE/try")
    run_and_save(keys, keys.page)
    keys.follow(".tabs [href$=tests]", "Shift+Tab")
    keys.reach("#cover")
    keys.press("Enter")
    expect(keys.page.locator(".meter span")).to_have_text(["6 of 6", "9 of 9", "2 of 2"], timeout=60_000)
    write_a_rule(keys, keys.page)
    write_a_test(keys, keys.page)

    keys.press("Escape")
    keys.reach("#board [href$=yaml]")
    with keys.page.expect_download() as download:
        keys.page.keyboard.press("Enter")
    download.value.save_as(file := tmp_path / "purchase.yaml")
    result = CliRunner().invoke(main, ["test", str(file)])
    assert (result.exit_code, result.output.splitlines()[-1]) == (1, "11 passed, 1 failed")

    keys.follow("#failing a", "Shift+Tab")
    expect(keys.page.locator(".notice-error tbody td")).to_have_text(["Rework", "Review"])
    keys.reach("#accept")
    keys.press("Enter")
    expect(keys.page.locator("#run-head .notice-good")).to_contain_text("passes")
    keys.follow(".run-timeline a")
    expect(keys.page.locator("#run-head h2")).to_have_text("Ordered")


def run_and_save(keys, page):
    head = page.locator("#run-head")
    keys.reach("[name=data-amount]")
    keys.enter("90")
    expect(head).to_be_focused()
    keys.reach("#acting-as")
    keys.press("ArrowDown")
    expect(page.get_by_label("Act as")).to_be_focused()
    for button in ("#wait", "[aria-label='Step back to before: Wait 1 day']", "#choose-APPROVED"):
        keys.reach(button)
        keys.press("Enter")
        expect(head).to_be_focused()
    expect(head).to_contain_text("Ordered")
    expect(page.locator(".timeline")).not_to_contain_text("Wait 1 day")
    expect(page.locator('#stage .mark-visited[data-place="REVIEW"]')).to_be_attached()
    keys.reach("#save-test")
    keys.press("Enter")
    expect(page.locator("#undo")).to_be_enabled()


def write_a_rule(keys, page):
    keys.reach("[aria-label='Add a rule']")
    keys.press("Enter")
    keys.reach("#part-reach-ts-control")
    keys.enter("Ordered")
    keys.reach("#part-only_after-ts-control")
    keys.enter("Review › Approved")
    keys.press("Control+Enter")
    expect(page.locator("#findings-menu summary")).to_have_text("1 error")
    keys.press("Escape")
    keys.reach("#findings-menu summary", "Shift+Tab")
    keys.press("Enter")
    keys.follow("#findings-menu [href*=finding]")
    expect(page.locator("#last-move a")).to_have_text("Rework › Resubmitted")
    keys.follow(".tabs [href$=tests]", "Shift+Tab")


def write_a_test(keys, page):
    steps = page.locator(".step-words")
    keys.reach("[aria-label='Add a rule']")
    keys.reach("#tests .node > a")
    keys.press("Enter")
    keys.reach("#part-open-0")
    keys.press("Enter")
    keys.reach("#part-insert-0")
    keys.press("Enter")
    expect(page.locator("#part-step-verb")).to_be_focused()
    keys.reach("#part-step-expect-state-ts-control")
    keys.enter("Rework")
    keys.reach("#part-close-1")
    keys.press("Enter")
    expect(steps.nth(1)).to_be_focused()
    keys.reach("#part-raise-3")
    keys.press("Enter")
    expect(page.locator("#part-raise-2")).to_be_focused()
    keys.reach("#part-drop-3")
    keys.press("Enter", "Control+Enter")
    expect(steps).to_contain_text(["starts a request", "state: Rework", "chooses Approved", "state: Ordered"])
    expect(page.locator("#status")).to_contain_text("1 failing test")
