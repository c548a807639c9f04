import json

import pytest
import yaml
from click.testing import CliRunner

from studio.cli import main

DESIGN = """format: 1
processes:
  P:
    groups: {FINANCE: {}}
    fields: {amount: {type: number}, boss: {type: person}}
    states:
      REVIEW:
        kind: start
        outcomes: {APPROVED: {by: group:FINANCE, ends: complete}, RETURNED: {by: group:FINANCE, next: REVIEW}}
"""
PLAN = """days: 10
seed: 1
arrivals_per_day: 20
people: {FINANCE: 3}
states:
  REVIEW: {work: 30m, outcomes: {APPROVED: 80, RETURNED: 20}}
runs: 3
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, text in ({"design": DESIGN, "plan": PLAN} | files).items():
            (tmp_path / f"{name}.yaml").write_text(text)
        return CliRunner().invoke(main, arguments or ["simulate", "design.yaml", "plan.yaml", "--json"])

    return run


def test_it_prints_waits_and_load_with_their_ranges(run):
    found = json.loads(run().stdout)
    review, finance = found["states"]["REVIEW"], found["groups"]["FINANCE"]
    assert review["visits"] == pytest.approx(250, rel=0.15)
    assert review["ranges"]["mean_wait_minutes"][0] < review["mean_wait_minutes"] < 15
    assert finance["busy"] == pytest.approx(0.52, abs=0.08)
    assert json.loads(run(plan=json.dumps(yaml.safe_load(PLAN))).stdout) == found


def test_two_plans_stand_side_by_side(run):
    printed = run("simulate", "design.yaml", "plan.yaml", "--other-plan", "b.yaml", b=PLAN.replace("E: 3", "E: 1"))
    assert "Other: The queue at Review never stops growing" in printed.stdout
    assert "Admins, managers and requesters are always free" in printed.stdout
    assert "First: The queue" not in printed.stdout


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("days: 10", "days: 2501", ":1: “2501” is not a whole number from 1 to 2,500."),
        ("days: 10", "days: 1.000", ":1: “1.000” could be thousands or decimals."),
        ("seed: 1", "sead: 1", ":2: “sead” is not a setting. Did you mean seed?"),
        ("day: 20", "day: nan", ":3: “nan” is not a number from 0.01"),
        ("arrivals_per_day: 20", "", "arrivals_per_day is missing."),
        (
            "days: 10\nseed: 1\narrivals_per_day: 20",
            "\n\narrivals_per_day: 9000",
            ":3: Days, arrivals and runs multiply",
        ),
        ("FINANCE: 3", "FINANSE: 3", ":4: There is no group FINANSE. Did you mean FINANCE?"),
        ("FINANCE: 3", "FINANCE: -1", ":4: “-1” is not a whole number"),
        ("  REVIEW", "  IT/REVIEW", ":6: There is no state IT/REVIEW. Did you mean REVIEW?"),
        ("30m", "30", ":6: “30” is not a duration."),
        ("30m", "2d", ":6: A plan counts only working time, so “2d” is unclear. Write 2bd"),
        ("RETURNED", "LOST", ":6: REVIEW has no outcome LOST. Choose from APPROVED or RETURNED."),
        ("80, RETURNED: 20", "0", ":6: At least one share must be above 0."),
        ("work: 30m", "next: {END: 1}", ":6: REVIEW does not lead to END."),
        ("runs: 3", "fields:\n  amount:\n    much: 1", ":9: "),
        ("runs: 3", "fields: {boss: {ann: 1}}", ":7: A plan cannot give boss"),
        (PLAN, "- 1", ":1: This is not a plan"),
    ],
)
def test_a_bad_plan_is_told_with_its_line(run, right, wrong, told):
    result = run(plan=PLAN.replace(right, wrong))
    assert (result.exit_code, result.stdout) == (2, "")
    assert told in result.stderr


def test_a_plan_from_a_log_can_be_simulated(run, tmp_path):
    rows = (f"{n},Review,2024-01-{8 + n % 5:02} 10:{n:02}:00" for n in range(20))
    (tmp_path / "log.csv").write_text("\n".join(["case,activity,time", *rows]))
    assert json.loads(run(plan=run("plan", "design.yaml", "log.csv").stdout).stdout)["closed"] > 10
