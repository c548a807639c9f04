from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest

from engine.diagram.cache import PictureCache


def test_the_least_recently_used_goes_when_it_is_full():
    cache = PictureCache(max_bytes=6)
    for key in "abac":
        cache.get(key, lambda: b"old")
    assert [cache.get(key, lambda: b"new") for key in "acb"] == [b"old", b"old", b"new"]


def test_a_value_larger_than_the_cache_is_returned_and_evicts_nothing():
    cache = PictureCache(max_bytes=4)
    cache.get("small", lambda: b"old")
    assert cache.get("large", lambda: b"too large") == b"too large"
    assert [cache.get(key, lambda: b"new") for key in ("small", "large")] == [b"old", b"new"]


def test_requests_at_once_share_one_computation_and_block_no_other_key():
    cache, asking, finish, calls = PictureCache(100), Barrier(5), Event(), []

    def slow():
        calls.append(1)
        finish.wait(10)
        return b"slow"

    def ask():
        asking.wait()
        return cache.get("same", slow)

    with ThreadPoolExecutor(4) as threads:
        answers = [threads.submit(ask) for _ in range(4)]
        asking.wait()
        assert cache.get("other", lambda: b"quick") == b"quick"
        assert not any(answer.done() for answer in answers)
        finish.set()
    assert [answer.result() for answer in answers] == [b"slow"] * 4
    assert calls == [1]


def test_a_failure_is_not_kept():
    cache = PictureCache(100)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: 1 / 0)
    assert cache.get("key", lambda: b"fine") == b"fine"
