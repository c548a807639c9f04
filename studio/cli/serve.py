"""waypost serve"""

import logging
import signal
from threading import Thread
from typing import Any

import click
from waitress.server import create_server

from engine.diagram.layout import layouts
from engine.operations.accounts import issue_setup_token
from engine.operations.background import worker_for
from engine.operations.transfer import install_examples
from studio.app import MAX_BODY_BYTES, create_app
from studio.cli.database import open_site
from studio.cli.worker import log_to_console

THREADS = 8


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--trusted-proxy", metavar="ADDRESS", help="Believe the X-Forwarded headers of the proxy at this address."
)
def serve(host: str, port: int, trusted_proxy: str | None) -> None:
    """Run the studio, with its background work."""
    open_site().database.engine.dispose()
    app = create_app()
    site = app.extensions["site"]
    server = _listen(app, host, port, trusted_proxy)
    install_examples(site)
    Thread(target=layouts.warm_up, daemon=True).start()

    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    shown_host = {"0.0.0.0": "localhost", "::": "localhost"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{shown_host}:{port}"
    click.echo(f"Waypost is at {address}, and keeps its data in {site.home.folder}")
    if token := issue_setup_token(site):
        click.echo(f"\nOpen this link to create the first admin. It works once:\n\n  {address}/setup/{token}\n")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with worker_for(site):
        server.run()


def _listen(app: Any, host: str, port: int, trusted_proxy: str | None) -> Any:
    log_to_console()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It warns whenever one request waits for a thread.
    proxy: dict[str, Any] = {}
    if trusted_proxy:
        headers = "x-forwarded-for x-forwarded-proto x-forwarded-host"
        proxy = {"trusted_proxy": trusted_proxy, "trusted_proxy_headers": headers}
    try:
        return create_server(
            app, host=host, port=port, threads=THREADS, ident="Waypost", max_request_body_size=MAX_BODY_BYTES, **proxy
        )
    except (OSError, ValueError) as error:
        raise click.ClickException(
            f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
        ) from None
