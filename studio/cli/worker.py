"""waypost worker"""

import logging
import signal
import time
from contextlib import suppress

import click

from engine.operations.background import worker_for
from studio.cli.database import open_site


def log_to_console() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")


@click.command()
def worker() -> None:
    """Fire timers and send mail and webhooks, without serving pages."""
    log_to_console()
    site = open_site()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), worker_for(site):
        click.echo("The worker is running. Ctrl+C stops it.")
        while True:
            time.sleep(1)  # A signal that reaches another thread is noticed only when this one wakes.
