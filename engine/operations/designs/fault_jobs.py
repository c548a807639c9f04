"""The long work on a design's tests, as its child process does it. It imports nothing of the store."""

from engine.definition.design import Design
from engine.progress import Progress
from engine.scenarios.faults.report import FaultReport, judge
from engine.scenarios.writing.generate import Generated, generate


def judging(progress: Progress, design_text: str) -> FaultReport:
    return judge(Design.from_text(design_text).process, progress)


def writing(progress: Progress, design_text: str, only: str | None = None) -> Generated:
    return generate(Design.from_text(design_text).process, progress=progress, only=only)
