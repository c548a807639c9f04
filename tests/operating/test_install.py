"""The wheel, away from the checkout and with nothing on PATH, on the locked dependencies and on the lowest allowed."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.operating.installed import try_out

ROOT = Path(__file__).parents[2]
# Between them they use every dependency.
ON_THE_LOWEST = [
    "tests/engine/definition/spec",
    "tests/engine/definition/test_email_fields.py",
    "tests/engine/definition/time",
    "tests/engine/delivery/test_files.py",
    "tests/engine/delivery/test_webhooks.py",
    "tests/engine/formats/bpmn/test_reader.py",
    "tests/engine/formats/exporting/test_pictures.py",
    "tests/engine/formats/syntax",
    "tests/engine/formats/tables/test_workbooks.py",
    "tests/engine/formats/test_process_file.py",
    "tests/operating/test_released_sites.py",
    "tests/studio/admin/test_admin_pages.py",
    "tests/studio/api/test_requests.py",
    "tests/studio/manual",
    "tests/studio/requests/test_attach_a_file.py",
    "tests/studio/sign_on/test_sign_on.py",
    "tests/studio/inputs",
]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout[-5_000:] + done.stderr[-5_000:]
    return done.stdout.strip()


@pytest.fixture
def unpacked_wheel(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
        assert not [name for name in archive.namelist() if re.search(r"^tests/|__pycache__", name)]
    return str(tmp_path / "installed")


@pytest.fixture
def lowest_python():
    """Of an environment with each dependency at its minimum. It is kept, so only a change needs the package index."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    needed = [*project["dependencies"], *extras["postgresql"], *extras["s3"]]
    assert [each for each in needed if ">=" not in each] == []
    folder = ROOT / ".venv" / "lowest"
    python, installed, lowest = folder / "bin" / "python", folder / "installed", " ".join(needed).replace(">=", "==")
    if not (installed.exists() and installed.read_text() == lowest):
        run(sys.executable, "-m", "venv", "--clear", "--without-pip", folder)
        run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", *lowest.split())
        installed.write_text(lowest)
    return python


def test_the_wheel_serves_draws_dry_runs_and_migrates(unpacked_wheel, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    # A folder named on PYTHONPATH has its .pth files ignored, so the checkout's editable install is out of sight.
    borrowed = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    try_out(tmp_path / "venv" / "bin" / "python", tmp_path, PYTHONPATH=os.pathsep.join([unpacked_wheel, *borrowed]))


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="optional: the minimums have wheels for the oldest Python")
def test_it_works_on_the_lowest_version_of_every_dependency(lowest_python, unpacked_wheel, tmp_path):
    try_out(lowest_python, tmp_path, PYTHONPATH=unpacked_wheel)
    # The tools of this environment, with those versions in front of its own.
    packages = run(lowest_python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    variables = os.environ | {"PYTHONPATH": packages, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'tests'}", "-k", "not browser"]
    run(sys.executable, "-m", "pytest", *options, *ON_THE_LOWEST, cwd=ROOT, env=variables)
