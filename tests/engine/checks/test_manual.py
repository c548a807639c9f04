"""Each check's entry in the manual holds its wrong and its right example."""

import pickle
import pkgutil
import re
from pathlib import Path

import pytest

from engine.checks import exploring, reading
from engine.checks.thorough import check
from engine.messages import Message
from engine.run.seats.people import People
from tests.engine.checks.designs import design, replayed

MANUAL = (Path(__file__).parents[3] / "docs" / "checks.md").read_text(encoding="utf-8")
SECTIONS = dict(zip(("error", "warning"), MANUAL.partition("\n## Errors\n")[2].split("\n## Warnings\n"), strict=True))
CODES = [module.name for module in pkgutil.iter_modules([*reading.__path__, *exploring.__path__])]


# For the one check that goes only by real members.
MEMBERS = {"FINANCE": frozenset("abc"), "BOARD": frozenset("cde")}
PEOPLE = {"same_approver": People(frozenset("abcde"), MEMBERS)}


def example(code, sign):
    entry = MANUAL.split(f"\n### {code}\n")[1].split("\n##")[0]
    lines = entry.split("```diff\n")[1].split("```")[0].splitlines()
    return design("\n".join(line[1:] for line in lines if line[0] in (" ", sign)))


def test_the_manual_lists_every_check():
    assert sorted(re.findall(r"^### (\w+)", MANUAL, re.MULTILINE)) == sorted(CODES)


def test_every_check_has_a_test_file_of_its_name():
    assert [code for code in CODES if not Path(__file__).with_name(f"test_{code}.py").exists()] == []


@pytest.mark.parametrize("code", CODES)
def test_the_wrong_example_is_found(code):
    process = example(code, "-")
    report = check(process, PEOPLE.get(code))
    findings = [finding for finding in report.findings if finding.code == code]
    assert findings
    assert report.complete == (code != "not_proved")
    for finding in findings:
        if finding.scenario:
            replayed(process, finding)
        assert f"### {code}\n" in SECTIONS[finding.severity]
        assert finding.message.endswith(".")
        assert finding.fix[-1] in ".?"
        assert all(isinstance(words, Message) for words in pickle.loads(pickle.dumps(finding))[3:5])


@pytest.mark.parametrize("code", CODES)
def test_the_right_example_has_no_finding_at_all(code):
    assert check(example(code, "+"), PEOPLE.get(code)).findings == []
