"""For a WSGI server. It starts no worker and never migrates: run `waypost upgrade` and `waypost worker` beside it."""

from engine.garbage_collection import collect_rarely
from studio.app import create_app

collect_rarely()
app = application = create_app()
