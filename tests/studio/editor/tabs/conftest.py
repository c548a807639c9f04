import pytest

from engine.operations.designs.processes import open_process
from tests.studio.designing import JOB, Designer


@pytest.fixture
def designer(import_case, browse):
    """The owner, at the Design screen of the standard job application."""
    import_case("job-applications")
    designer = Designer(browse("owner", viewport={"width": 1280, "height": 720}))
    designer.visitor.go(f"/processes/{JOB}/design")
    designer.page.wait_for_selector("#stage svg")
    return designer


@pytest.fixture
def saved(site, owner):
    """Reads that process as it is stored now."""
    return lambda: open_process(site, owner.actor, JOB).design.process


@pytest.fixture
def stored(site, owner):
    """The same, as its file would say it."""
    return lambda: open_process(site, owner.actor, JOB).design.spec
