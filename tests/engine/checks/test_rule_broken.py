import pickle
from decimal import Decimal

import pytest

from engine.definition.compile import compile_process
from engine.definition.spec.process import RuleSpec
from engine.formats.process_file import read_file
from tests.engine.checks.designs import CASES, RAISED, decisions, design, found, replayed


@pytest.mark.parametrize(("key", "length"), [("STANDARD_JOB_APPLICATION", 5), ("TECHNICAL_JOB_APPLICATION", 2)])
def test_someone_can_be_hired_without_an_offer(key, length):
    document = read_file(CASES / "job-applications.yaml")
    rule = RuleSpec(reach="APPLICATION_CLOSED.HIRED", only_after="MAKE_OFFER.ACCEPTED")
    process = compile_process(key, document.processes[key].model_copy(update={"rules": (rule,)}), document.library)
    [finding] = pickle.loads(pickle.dumps(found(process, "rule_broken")))
    assert len(decisions(finding)) == length
    assert replayed(process, finding).request.outcome == "HIRED"


def test_an_amount_raised_after_its_approval():
    process = design(RAISED.replace("GATE", "BOARD"))
    [finding] = found(process, "rule_broken")
    assert Decimal(finding.scenario[0].start.data["amount"]) <= 5000 < replayed(process, finding).request.data["amount"]


def test_a_rule_notices_a_change_that_no_condition_could_tell():
    process = design(RAISED.replace("GATE", "A").replace("required: true", "required: true, min: 6000"))
    [finding] = found(process, "rule_broken")
    assert finding.message.startswith("Amount can be changed after A")


def test_a_user_whom_only_a_rule_names_is_tried():
    process = design("""
        states: {A: {kind: start, outcomes: {GO: {next: Z}}}, Z: {kind: complete}}
        rules: [{never: Z, when: {requester: {in: user:bob}}}]
    """)
    [finding] = found(process, "rule_broken")
    assert replayed(process, finding).request.requester == "bob"
