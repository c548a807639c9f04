import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.operating.programs import environment


@pytest.fixture
def waypost():
    """Runs a command on a home, in this process."""

    def run(home, *arguments, **options):
        runner = CliRunner(env=environment(home), catch_exceptions=False)
        return runner.invoke(main, list(map(str, arguments)), **options)

    return run
