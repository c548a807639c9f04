import pytest

from engine.definition.design import Design
from engine.definition.editing.chain import add_chain
from engine.definition.editing.workbench import Workbench
from engine.definition.spec.library import Library
from engine.definition.spec.process import ProcessSpec

VERDICTS = {"검토": "start", "승인": "complete", "반려": "denied"}


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        (["검토", "승인", "반려"], VERDICTS),
        (["검토/승인/반려"], VERDICTS),
        (["검토", "승인 / 반려"], VERDICTS),
        (["기안", "결재", "반려"], {"기안": "start", "결재": "normal", "Completed": "complete", "반려": "denied"}),
        (["검토", "결재 완료", "반려"], {"검토": "start", "결재 완료": "complete", "반려": "denied"}),
        (["審査", "決裁済", "却下"], {"審査": "start", "決裁済": "complete", "却下": "denied"}),
        (["Review, Approved, Rejected"], {"Review": "start", "Approved": "complete", "Rejected": "denied"}),
        (["Legal/HR review"], {"Legal/HR review": "start", "Completed": "complete", "Rejected": "denied"}),
    ],
)
def test_a_line_holds_several_names_only_if_both_verdicts_are_among_them(lines, kinds):
    bench = Workbench.apart(Design("P", ProcessSpec(states={}), Library()))
    add_chain(bench, lines, approvals=True, last_closes=False)
    assert {state.label: state.kind for state in bench.result().process.states.values()} == kinds
