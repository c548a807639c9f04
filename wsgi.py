"""For a WSGI server. It starts no worker and never migrates: run `waypost upgrade` and `waypost worker` beside it."""

from studio.app import create_app

app = application = create_app()
