"""Past each limit, the refusal is clear and costs little."""

import json
import subprocess
import sys

import pytest

pytest.importorskip("resource", reason="optional: this system cannot cap a process")


def test_each_excess_is_refused_by_name_within_the_caps(site):
    from tests.limits.excesses import EXCESSES

    command = [sys.executable, "-m", "tests.limits.excesses", site.home.folder]
    child = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    answers = {name: (status, text) for name, status, text in map(json.loads, child.stdout.splitlines())}
    assert child.returncode == 0, f"Stopped after {list(answers)[-1:]}: {child.stderr[-2000:]}"
    unclear = {
        name: (status, text[-300:])
        for name, (status, text) in answers.items()
        if not 400 <= status < 500 or EXCESSES[name][0] not in text
    }
    assert (unclear, answers.keys()) == ({}, EXCESSES.keys())
