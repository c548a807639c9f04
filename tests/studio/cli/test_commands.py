"""The command line."""

import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from studio.cli import main

JOBS, PURCHASE = "tests/cases/job-applications.yaml", "tests/cases/purchase.yaml"


@pytest.fixture
def waypost(tmp_path):
    def run(*arguments, home="home", stdin=None):
        environment = {"WAYPOST_HOME": str(tmp_path / home), "WAYPOST_DATABASE_URL": None}
        return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, env=environment, catch_exceptions=False)

    return run


def changed(tmp_path, path, old, new):
    (copy := tmp_path / Path(path).name).write_text(Path(path).read_text().replace(old, new, 1))
    return copy


def test_test_reports_each_scenario_and_fails_with_one(waypost, tmp_path):
    assert waypost("test", JOBS, PURCHASE).stdout.endswith("11 passed, 0 failed\n")
    failing = changed(tmp_path, PURCHASE, "state: ORDERED, status: complete", "state: REFUSED")
    result = waypost("test", failing, "--json", "--junit", tmp_path / "out" / "junit.xml")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["scenarios"][0] == {
        "process": "PURCHASE",
        "name": "A small order needs only the manager",
        "passed": False,
        "message": "Step 4: expected state REFUSED, but it is ORDERED.",
    }
    suite = ElementTree.parse(tmp_path / "out" / "junit.xml").find("testsuite")
    assert (suite.get("tests"), len(suite.findall("testcase/failure"))) == ("6", 1)


def test_coverage_names_what_is_left(waypost):
    assert "not covered: Everywhere › Withdraw" in waypost("test", PURCHASE, "--coverage").stdout


def test_check_gives_a_run_that_shows_each_error(waypost, tmp_path):
    assert json.loads(waypost("check", JOBS, "--json").stdout) == {"complete": True, "findings": []}
    rule = "    rules: {reach: APPLICATION_CLOSED.HIRED, only_after: MAKE_OFFER.ACCEPTED}\n    scenarios:"
    result = waypost("check", changed(tmp_path, JOBS, "    scenarios:", rule), "--json")
    (finding,) = json.loads(result.stdout)["findings"]
    assert (result.exit_code, finding["code"], finding["severity"]) == (1, "rule_broken", "error")
    assert sum("decide" in step for step in finding["scenario"]) == 5


@pytest.mark.parametrize("command", ["test", "check", "import"])
def test_a_broken_file_is_refused_with_its_line_and_nothing_is_imported(waypost, tmp_path, command):
    broken = changed(tmp_path, JOBS, "{child_disabled: true}", "{child_disable: true}")
    result = waypost(command, broken)
    assert result.exit_code == 2
    assert result.stderr == f"{broken}:108: “child_disable” is not a setting. Did you mean child_disabled?\n"
    assert waypost("export").stdout == "{format: 1}\n"
    assert "No such file" in waypost(command, tmp_path / "absent.yaml").stderr


def test_convert_tells_of_states_that_a_typo_cuts_off(waypost, tmp_path):
    (table := tmp_path / "a.csv").write_text("State,Outcome,Next state\nReview,Approve,Paymnet\nPayment,Pay,Paid")
    assert "Is “Paymnet” a slip for “Payment”" in waypost("convert", table, tmp_path / "a.yaml").stderr


def test_convert_goes_by_extension(waypost, tmp_path):
    waypost("convert", JOBS, tmp_path / "a.json")
    waypost("convert", tmp_path / "a.json", tmp_path / "a.yaml")
    assert waypost("test", tmp_path / "a.yaml").stdout.endswith("5 passed, 0 failed\n")
    assert "Choose one of" in waypost("convert", JOBS, tmp_path / "a.svg").stderr
    assert waypost("convert", JOBS, tmp_path / "a.svg", "--process", "technical_job_application").exit_code == 0
    assert "Aptitude test" in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize("keys", [(), ("TECHNICAL_JOB_APPLICATION",), ("PURCHASE",)])
def test_export_import_and_export_again_gives_the_same_file(waypost, tmp_path, keys):
    for file in (JOBS, PURCHASE):
        waypost("import", file)
    (first := tmp_path / "first.yaml").write_bytes(waypost("export", *keys).stdout_bytes)
    assert "unchanged" in waypost("import", first).stdout
    waypost("import", first, home="elsewhere")
    assert waypost("export", *keys, home="elsewhere").stdout_bytes == first.read_bytes()


def test_accounts_members_and_publishing(waypost, tmp_path):
    assert waypost("user", "add", "dana", "--password-stdin", stdin="correct horse\r\n").exit_code == 0
    assert "already" in waypost("user", "add", "DANA", "--password-stdin", stdin="correct horse").stderr
    refused = waypost("import", changed(tmp_path, PURCHASE, "next: REWORK", "next: REWROK"), "--publish")
    assert (refused.exit_code, waypost("export").stdout) == (1, "{format: 1}\n")
    assert waypost("import", PURCHASE, "--publish").stdout == "PURCHASE: published as version 1\n"
    assert waypost("member", "add", "PURCHASE", "board", "dana").exit_code == 0
    assert "Its groups are FINANCE and BOARD." in waypost("member", "add", "PURCHASE", "BORED", "dana").stderr


def test_commands_for_files_load_neither_flask_nor_sqlalchemy():
    program = (
        f"import sys; from studio.cli import main\ntry: main(['test', '{JOBS}'])\n"
        "finally: print({'flask', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.endswith("set()\n")


def test_a_table_is_read_in_the_encoding_that_is_named(waypost, tmp_path):
    (table := tmp_path / "leave.csv").write_bytes("State,Outcome,Next state\n신청,승인,완료\n".encode("cp949"))
    assert waypost("convert", table, tmp_path / "out.yaml", "--encoding", "CP949").exit_code == 0
    assert "신청" in (tmp_path / "out.yaml").read_text("utf-8")
    refused = waypost("import", table, "--encoding", "utf-8")
    assert (refused.exit_code, "This is not UTF-8 text" in refused.stderr) == (2, True)


def test_a_phase_that_is_not_there_is_refused_with_those_that_are(waypost, tmp_path):
    result = waypost("convert", "tests/engine/diagram/mortgage.yaml", tmp_path / "out.dot", "--phase", "Ofer")
    assert (result.exit_code, "There is no phase Ofer. It has Intake, Assessment" in result.stderr) == (2, True)
