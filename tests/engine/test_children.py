"""What any job in a child process may rely on. `diagram/test_layout.py` tries their reuse and their time limit."""

import os
import subprocess
import sys

import psutil
import pytest

from engine.children import ChildEnded, Children

BUSY_HOST = """
from engine.children import Children
Children().call(600, exec, "import sys; print('working', file=sys.stderr, flush=True)\\nwhile True: pass")
"""


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (tmp_path / "own.py").write_text("def double(number):\n    print('noise')\n    return 2 * number")
    script = tmp_path / "host.py"
    script.write_text(
        "from engine.children import Children\nimport own\nprint('ran')\nprint(Children().call(60, own.double, 21))"
    )
    assert subprocess.check_output([sys.executable, script], text=True).split() == ["ran", "42"]


def test_a_busy_child_ends_with_its_parent():
    with subprocess.Popen([sys.executable, "-c", BUSY_HOST], stderr=subprocess.PIPE, text=True) as parent:
        assert parent.stderr.readline() == "working\n"
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
        assert parent.stderr.read() == ""  # It ends when the child, which shares it, has ended too.
    assert not child.is_running() or not psutil.wait_procs([child], timeout=1)[1] or child.status() == "zombie"


def test_a_job_that_fails_ends_only_its_child():
    children = Children(max_idle=1, quiet=True)
    first = children.call(60, os.getpid)
    assert children.call(60, os.getpid) == first != os.getpid()
    with pytest.raises(ChildEnded):
        children.call(60, int, "no number")
    assert children.call(60, os.getpid) != first
    children.close()


def count(parent):
    number = 0
    while parent.tell(number):
        number += 1
    return os.getpid()


def test_a_job_tells_news_until_it_is_called_off_and_its_child_lives_on():
    children, heard = Children(max_idle=1), []
    child = children.converse(60, lambda number: heard.append(number) or number < 2, count)
    assert (heard, children.call(60, os.getpid)) == ([0, 1, 2], child)
    children.close()


def test_a_spare_child_has_imported_its_module():
    children = Children(max_idle=2, warm_with="colorsys")
    children.warm_up()
    assert children.call(60, eval, "'colorsys' in __import__('sys').modules")
    children.close()
