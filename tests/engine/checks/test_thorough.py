from importlib.resources import files

from benchmarks import shapes
from benchmarks.explore import compiled
from engine.checks.thorough import check
from engine.definition.compile import compile_document
from engine.examples import examples
from engine.formats.process_file import read_file
from tests.engine.checks.designs import CASES


def test_no_error_in_the_examples_and_cases():
    # A case that has become an example is checked as that.
    cases = (path for path in CASES.glob("*.yaml") if not files("engine.examples").joinpath(path.name).is_file())
    for document in (*examples(), *map(read_file, cases)):
        for process in compile_document(document).values():
            report = check(process)
            assert report.errors == []
            assert report.complete


def test_50_states_with_10_condition_fields_fit_the_default_budget():
    assert check(compiled(shapes.conditional(50, 10))).findings == []
