"""The server's processes. The first only starts and replaces the others, so it has no threads and can safely fork.

Several take requests. One answers everything about designs, so that its caches and its searches are in one place. One
makes exports, at low priority, and one is the worker.
"""

import gc
import logging
import multiprocessing
import os
import socket
import sys
import time
from collections.abc import Callable
from functools import cache
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

from flask import Flask

from engine.diagram import layout
from engine.garbage_collection import collect_rarely
from engine.operations.background import worker_for
from engine.operations.designs import checking
from studio.app import create_app
from studio.capacity import Lane, lanes_of
from studio.cli.proxies import Network, behind_proxies
from studio.cli.worker import WAKE_SECONDS, StopSignal, log_to_console
from studio.serving.listening import Server
from studio.serving.relay import Relay
from studio.serving.threads import Pools

MAX_DEFAULT_PROCESSES = 4  # More would use up PostgreSQL's default 100 connections.

log = logging.getLogger(__name__)
# Forked processes share most of their memory, and start at once. It is safe only on Linux.
_context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


@cache
def application() -> Flask:
    return create_app()


def default_processes() -> int:
    if sys.platform == "win32":  # There, one that shares a listening socket can block on accepting.
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_PROCESSES)


class Roles:
    """Each process has a copy, and runs one of the public methods."""

    def __init__(self, listeners: list[socket.socket], proxies: list[Network], processes: int) -> None:
        self.listeners, self._proxies = listeners, proxies
        self._relays: dict[Lane, Relay] = {"design": Relay(), "long": Relay()}
        self._connections = _context.RawArray("i", processes)
        self.is_stopping = _context.RawValue("b", False)

    def take_requests(self, number: int) -> None:
        is_over, app = self._begin(listens=True), application()
        pools = Pools(lanes_of(app), lambda lane: behind_proxies(self._relays.get(lane, app), self._proxies))
        Server(pools, self.listeners, self._connections, number).run(is_over)

    def work(self) -> None:
        is_over = self._begin()
        with worker_for(application().extensions["site"]):
            while not is_over():
                time.sleep(WAKE_SECONDS)

    def answer_designs(self) -> None:
        self._begin()
        Thread(target=layout.warm_up, daemon=True).start()
        checking.children.warm_up()
        self._relays["design"].answer(application())

    def answer_long_work(self) -> None:
        self._begin()
        if hasattr(os, "nice"):
            os.nice(10)
        self._relays["long"].answer(application())

    def _begin(self, listens: bool = False) -> Callable[[], bool]:
        Thread(target=_end_with_parent, daemon=True).start()
        signal = StopSignal()
        log_to_console()
        collect_rarely()
        for listener in () if listens else self.listeners:
            listener.close()
        return lambda: signal.received or self.is_stopping.value


def _end_with_parent() -> None:
    _context.parent_process().join()
    os._exit(1)


def _started(role: Callable[..., None], *arguments: object) -> BaseProcess:
    process: BaseProcess = _context.Process(target=role, args=arguments, daemon=True)
    process.start()
    return process


def supervise(listeners: list[socket.socket], proxies: list[Network], processes: int, stop: StopSignal) -> None:
    """Until the signal, and then until what is under way has finished."""
    database = application().extensions["site"].database
    database.engine.dispose()  # No connection may cross a fork.
    gc.freeze()  # Or collecting would write to every shared page.
    roles = Roles(listeners, proxies, processes)
    finishing: list[tuple[Any, ...]] = [*((roles.take_requests, n) for n in range(processes)), (roles.work,)]
    answering: list[tuple[Any, ...]] = [(roles.answer_designs,), (roles.answer_long_work,)]
    running = {role: _started(*role) for role in finishing + answering}
    while not stop.received:
        for role, process in running.items():
            if process.exitcode is not None and not stop.received:
                log.error("A process (%s) ended with %s, and is replaced.", role[0].__name__, process.exitcode)
                running[role] = _started(*role)
        time.sleep(WAKE_SECONDS)
    for listener in listeners:
        listener.close()
    roles.is_stopping.value = True
    for role, process in running.items():
        if role in answering:
            process.kill()
        process.join()
    if database.is_sqlite:  # The last connection to close moves the log into the database's file.
        database.engine.connect().close()
        database.engine.dispose()
