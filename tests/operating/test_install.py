"""The wheel, away from the checkout and with nothing on PATH. It borrows this environment's dependencies."""

import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.operating.installed import try_out

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_draws_dry_runs_and_migrates(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
        assert not [name for name in archive.namelist() if re.search(r"^tests/|__pycache__", name)]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    # A folder named on PYTHONPATH has its .pth files ignored, so the checkout's editable install is out of sight.
    path = os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    try_out(tmp_path / "venv" / "bin" / "python", tmp_path, PYTHONPATH=path)
