"""waypost worker"""

import logging
import signal
import time

import click

from engine.operations.background import worker_for
from studio.cli.database import open_site
from studio.cli.going_live import say_if_not_live

# A signal that reaches another thread is noticed only when the main one wakes.
WAKE_SECONDS = 0.25


def log_to_console() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")


class StopSignal:
    """SIGTERM or Ctrl+C sets `received` and interrupts nothing. A second one ends the process at once."""

    def __init__(self) -> None:
        self.received = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, self._receive)

    def _receive(self, number: int, _frame: object) -> None:
        self.received = True
        signal.signal(number, signal.SIG_DFL)


@click.command()
def worker() -> None:
    """Fire timers and send mail and webhooks, without serving pages."""
    log_to_console()
    site = open_site()
    stop = StopSignal()
    with worker_for(site):
        click.echo("The worker is running. Ctrl+C stops it.")
        say_if_not_live(site)
        while not stop.received:
            time.sleep(WAKE_SECONDS)
