import json
from pathlib import Path

from click.testing import CliRunner
from playwright.sync_api import expect

from engine.formats.process_file import read_file
from studio.cli import main

PURCHASE = "tests/cases/purchase.yaml"
PATIENCE = {"timeout": 30_000}


def test_a_tester_sees_what_the_tests_miss_and_has_it_written(owner, import_case, browse, monkeypatch):
    monkeypatch.setattr("engine.operations.jobs.running.PATIENCE_SECONDS", 0)
    import_case("purchase")
    visitor = browse("owner")
    visitor.go("/processes/PURCHASE/tests")
    page, missed = visitor.page, visitor.page.locator("#missed li")
    page.get_by_role("button", name="Plant faults").click()
    expect(missed.filter(has_text="Review › Returned. Requires")).to_have_count(1, **PATIENCE)
    expect(page.locator("#stage .mark-missed").first).to_be_attached()

    tests = page.locator("#tests .test-line").count()
    missed.first.get_by_role("button").click()
    expect(page.locator("#faults [data-job]")).to_contain_text("Writing tests", **PATIENCE)
    expect(page.locator("#tests .test-line")).to_have_count(tests + 1, **PATIENCE)
    page.locator("#cover").click()
    expect(page.locator("#cover")).to_have_count(0, **PATIENCE)
    expect(page.locator("#tests .kind-denied")).to_have_count(0)

    visitor.go("/processes/PURCHASE/publish")
    page.get_by_role("button", name="Plant faults").click()
    expect(page.locator("#faults")).to_contain_text("Each planted fault fails a test.", **PATIENCE)


def test_a_fault_of_an_earlier_draft_is_not_written_for(owner, import_case):
    import_case("purchase")
    assert owner.post("/processes/PURCHASE/tests/cover?fault=REVIEW%231&seen=earlier").status_code == 409
    assert owner.post("/processes/PURCHASE/tests/cover?written=1").status_code == 409


def faults_in(path):
    return json.loads(CliRunner().invoke(main, ["test", str(path), "--faults", "--json"]).stdout)["faults"]


def test_cover_writes_the_file_again_with_tests_that_miss_nothing(tmp_path):
    before = faults_in(PURCHASE)
    assert before["planted"] == before["harmless"] + before["noticed"] + len(before["missed"])
    assert "REVIEW.APPROVED" in {fault["where"] for fault in before["missed"]}
    out = tmp_path / "out.yaml"
    assert CliRunner().invoke(main, ["cover", PURCHASE, str(out)]).exit_code == 0
    assert faults_in(out) == before | {"noticed": before["planted"] - before["harmless"], "missed": []}
    old, new = (read_file(path).processes["PURCHASE"] for path in (Path(PURCHASE), out))
    assert all(new.scenarios[name] == steps for name, steps in old.scenarios.items())
    assert CliRunner().invoke(main, ["cover", PURCHASE, str(tmp_path / "out.csv")]).exit_code == 2
