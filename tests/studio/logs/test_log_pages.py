import json
from io import BytesIO

from click.testing import CliRunner

from engine.operations.designs.processes import open_process
from engine.operations.logs.uploads import create_from_log
from engine.operations.people.tokens import create_token
from studio.cli import main
from tests.event_logs import CLAIMS, csv_of, kept_and_read, log_of


def test_from_a_file_to_a_draft_and_on_to_its_deviations(site, owner, browse, tmp_path):
    (path := tmp_path / "claims.csv").write_text("Claims\n" + csv_of(CLAIMS).replace("Case,", "Vorgang,"))
    visitor = browse("owner")
    page = visitor.page
    visitor.go("/logs")
    page.get_by_label("Event log", exact=True).set_input_files(path)
    visitor.press("Continue")
    assert "Case" in page.inner_text("#problem")
    page.get_by_label("Vorgang").select_option("case")
    page.wait_for_selector("#problem:empty", state="attached")
    visitor.press("Read the log")
    page.wait_for_selector("#stage :text('4 times')")

    page.get_by_label("Share of the cases to cover").press("End")
    page.wait_for_selector("#stage [data-place=REJECTED]")
    assert "20 of 20 cases" in page.inner_text("#kept")
    page.get_by_label("Share of the cases to cover").fill("50")
    page.wait_for_selector("#stage [data-place=REJECTED]", state="detached")
    address = page.url
    visitor.press("Create the draft")
    assert list(open_process(site, owner.actor, "CLAIMS").design.spec.states) == ["SUBMIT", "REVIEW", "PAY"]

    visitor.go(address)
    visitor.press("Against a design", role="link")
    page.get_by_label("Design", exact=True).select_option("CLAIMS")
    visitor.press("Compare")
    assert "14 of 20" in page.inner_text(".tiles")
    page.wait_for_selector("#stage :text('4 cases')")
    first = page.locator(".log-deviations > li").first
    assert "“Submit” was done again after “Review”." in first.inner_text() and "c14" in first.inner_text()
    visitor.press("Add to the draft", within=first)
    assert "18 of 20" in page.inner_text(".tiles")

    page.get_by_text("What each activity is").click()
    page.locator("#place").select_option("PAY")
    visitor.press("Match")
    assert "19 of 20" in page.inner_text(".tiles")


def test_an_ambiguous_date_is_asked_about(owner):
    rows = b"Case,Activity,Time\n1,A,01/02/2024\n1,B,02/01/2024\n"
    preview = owner.post("/logs", data={"file": (BytesIO(rows), "log.csv")}).location
    while (answer := owner.get(f"{preview}/design")).status_code == 200:
        assert "Reading the log" in answer.text
    assert (
        "Line 2: “01/02/2024” could have its day or its month first" in answer.text and "Order of dates" in answer.text
    )


def test_the_api_draws_a_design_and_adds_a_deviation_to_the_draft_that_had_it(site, owner, tmp_path):
    create_from_log(site, owner.actor, log_of(tmp_path, CLAIMS), 50, "Claims")
    log = f"/api/v1/logs/{kept_and_read(site, owner.actor, CLAIMS)}"
    headers = {"Authorization": f"Bearer {create_token(site, owner.actor, 'Logs')}"}

    def fit(query=""):
        return owner.get(f"{log}/fit/CLAIMS?version=draft{query}", headers=headers).json

    assert "REJECTED" in owner.get(f"{log}/design?format=yaml&keep=100", headers=headers).text
    assert owner.get(f"{log}/insights", headers=headers).json["paths"][0]["requests"] == 14
    assert (fit()["fitting"], fit("&matches[Rejected]=(ignored)")["unfinished"]) == (14, 1)
    added = {"deviation": fit()["deviations"][0]["id"], "digest": fit()["digest"]}
    assert [owner.post(f"{log}/fit/CLAIMS", json=added, headers=headers).status_code for _ in range(2)] == [200, 409]
    assert fit()["fitting"] == 18


def test_the_commands(tmp_path):
    (log := tmp_path / "claims.csv").write_text(csv_of(CLAIMS))
    design, run = str(tmp_path / "claims.yaml"), CliRunner().invoke
    assert run(main, ["convert", str(log), design]).exit_code == 0
    fit = json.loads(run(main, ["fit", design, str(log), "--json"]).stdout)
    assert (fit["cases"], fit["fitting"], fit["unfinished"]) == (20, 18, 0)
    assert [(each["kind"], each["from"], each["to"], each["cases"]) for each in fit["deviations"]] == [
        ("skipped", "SUBMIT", "PAY", 1),
        ("unknown", "REVIEW", "Rejected", 1),
    ]
    assert run(main, ["convert", str(log), design, "--keep", "100"]).exit_code == 0
    assert run(main, ["fit", design, str(log)]).stdout == "20 of 20 cases fit the design.\n"
    log.write_text("Case,Activity,Time\n1,A,01/02/2024\n")
    refused = run(main, ["convert", str(log), design])
    assert refused.exit_code == 2 and f"{log}:2: " in refused.stderr and "--dates" in refused.stderr
