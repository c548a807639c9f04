"""waypost serve"""

from contextlib import suppress
from threading import Thread

import click
from sqlalchemy.exc import IntegrityError

from engine.diagram.layout import warm_up
from engine.operations.background import worker_for
from engine.operations.designs import checking
from engine.operations.designs.transfer import install_examples
from engine.operations.people.accounts import issue_setup_token
from studio.app import create_app
from studio.cli.database import open_site
from studio.cli.going_live import say_if_not_live
from studio.cli.listening import Server
from studio.cli.proxies import Network, proxy_networks
from studio.cli.worker import StopSignal, log_to_console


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
def serve(host: str, port: int, proxies: list[Network]) -> None:
    """Run the studio, with its background work."""
    log_to_console()
    open_site().database.engine.dispose()
    app = create_app()
    site = app.extensions["site"]
    server = Server(app, host, port, proxies)
    install_examples(site)
    Thread(target=warm_up, daemon=True).start()
    checking.children.warm_up()

    stop = StopSignal()
    shown_host = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown_host}:{server.port}"
    click.echo(f"Waypost is at {address}, and keeps its data in {site.home.folder}")
    say_if_not_live(site)
    with suppress(IntegrityError):  # Another server has made the link in this very moment, and shows it.
        if token := issue_setup_token(site):
            click.echo(f"\nOpen this link to create the first admin. It works once:\n\n  {address}/setup/{token}\n")
    with worker_for(site):
        server.run(stop)
