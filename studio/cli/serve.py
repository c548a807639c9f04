"""waypost serve"""

import socket
from contextlib import suppress
from typing import Any

import click
from sqlalchemy.exc import IntegrityError
from waitress.adjustments import Adjustments

from engine.operations.designs.transfer import install_examples
from engine.operations.people.first_admin import issue_setup_token
from studio.cli.database import open_site
from studio.cli.going_live import say_if_not_live
from studio.cli.proxies import Network, proxy_networks
from studio.cli.worker import StopSignal, log_to_console
from studio.serving.supervising import application, default_processes, supervise


def _listen(host: str, port: int) -> list[socket.socket]:
    """On each address that the host has."""
    try:
        addresses: Any = Adjustments(host=host, port=port).listen
        return [socket.create_server(address, family=family, backlog=1024) for family, _, _, address in addresses]
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
        ) from None


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--trusted-proxy",
    "proxies",
    metavar="ADDRESS",
    multiple=True,
    callback=proxy_networks,
    help="Believe the X-Forwarded headers of the proxy at this address, range or host name. It can be repeated.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 64),
    default=default_processes,
    help="How many take requests. By default one for each core, up to 4, and one on Windows.",
)
def serve(host: str, port: int, proxies: list[Network], processes: int) -> None:
    """Run the studio, with its background work."""
    log_to_console()
    open_site().database.engine.dispose()
    site = application().extensions["site"]
    listeners = _listen(host, port)
    install_examples(site)

    stop = StopSignal()
    shown_host = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown_host}:{listeners[0].getsockname()[1]}"
    click.echo(f"Waypost is at {address}, and keeps its data in {site.home.folder}")
    say_if_not_live(site)
    with suppress(IntegrityError):  # Another server has made the link in this very moment, and shows it.
        if token := issue_setup_token(site):
            click.echo(f"\nOpen this link to create the first admin. It works once:\n\n  {address}/setup/{token}\n")
    supervise(listeners, proxies, processes, stop)
