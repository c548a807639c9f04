"""Which diagrams are laid out again."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event
from types import SimpleNamespace
from uuid import uuid4

import pytest

from engine.diagram import picture
from engine.diagram.picture import CACHED_BYTES, LayoutError, rendered


@pytest.fixture
def ask(monkeypatch):
    """For a named drawing, which `lay_out` makes if it is not kept."""
    makers, own = {}, uuid4().hex
    monkeypatch.setattr(picture, "lay_out", lambda dot, _: makers[dot.removeprefix(own)]())

    def ask(name, lay_out):
        makers[name] = lay_out
        return rendered(SimpleNamespace(dot=own + name), "json")

    return ask


def test_the_least_recently_used_goes_when_it_is_full(ask):
    old = bytes(CACHED_BYTES * 2 // 5)
    for name in "abac":
        ask(name, lambda: old)
    assert [ask(name, lambda: b"new") is old for name in "acb"] == [True, True, False]


def test_a_picture_larger_than_the_cache_is_returned_and_evicts_nothing(ask):
    ask("small", lambda: b"old")
    assert len(ask("large", lambda: bytes(CACHED_BYTES + 1))) > CACHED_BYTES
    assert [ask(name, lambda: b"new") for name in ("small", "large")] == [b"old", b"new"]


@pytest.mark.parametrize("fails", [False, True])
def test_requests_at_once_share_one_layout_and_block_no_other(ask, fails):
    asking, finish, calls = Barrier(5), Event(), []

    def slow():
        calls.append(1)
        finish.wait(10)
        if fails:
            raise LayoutError("Too slow.")
        return b"slow"

    def ask_together():
        asking.wait()
        return ask("same", slow)

    with ThreadPoolExecutor(4) as threads:
        answers = [threads.submit(ask_together) for _ in range(4)]
        asking.wait()
        assert ask("other", lambda: b"quick") == b"quick"
        assert not any(answer.done() for answer in answers)
        finish.set()
    assert [str(answer.exception()) if fails else answer.result() for answer in answers] == [
        "Too slow." if fails else b"slow"
    ] * 4
    assert calls == [1]


def test_a_failure_is_soon_forgotten(ask, monkeypatch):
    def fail():
        raise LayoutError

    monkeypatch.setattr(picture, "FAILURE_KEPT_SECONDS", 0.01)
    with pytest.raises(LayoutError):
        ask("key", fail)
    time.sleep(0.05)
    assert ask("key", lambda: b"fine") == b"fine"
