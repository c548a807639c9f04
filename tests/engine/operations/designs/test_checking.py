from engine.operations.access import CONSOLE
from engine.operations.designs.checking import SMALL_PROCESS, Checker
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from tests.engine.harness import document


def test_a_large_process_is_checked_in_the_background_and_can_be_waited_for(site):
    chain = "".join(f"S{n}: {{outcomes: {{GO: {{next: S{(n + 1) % SMALL_PROCESS}}}}}}}, " for n in range(SMALL_PROCESS))
    first = "A: {kind: start, outcomes: {GO: {next: S0}, STOP: {next: END}}}"
    import_document(site, CONSOLE, document(f"states: {{{first}, {chain}END: {{kind: complete}}}}"))
    checker, design = Checker(), open_process(site, CONSOLE, "P").design
    assert checker.ask(design) is None
    verdict = checker.wait_for(design)
    assert (verdict.report.complete, {finding.code for finding in verdict.report.errors}) == (True, {"stuck"})
    assert checker.ask(design) is verdict
