"""Saying whether this site is the live one. Any other sends nothing, fires no timers and deletes no files."""

from engine.messages import say
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.site import Site
from engine.store.site import liveness

NOT_LIVE = say("This is a restored copy, which sends nothing until it is made the live site.")


def is_live(site: Site) -> bool:
    with site.database.connected() as connection:
        return liveness.is_live(connection)


def go_live(site: Site, actor: Actor) -> bool:
    """False if it was live already."""
    return _change(site, actor, say("Made this the live site"), live=True)


def stand_by(site: Site, actor: Actor) -> bool:
    """For a copy that was made behind our back, such as a disk's snapshot. False if it was not live anyway."""
    return _change(site, actor, say("Said that this is not the live site"), live=False)


def _change(site: Site, actor: Actor, summary: str, *, live: bool) -> bool:
    require_site_admin(actor)
    with site.database.write_session() as session:
        if liveness.is_live(session.connection()) == live:
            return False
        liveness.set_live(session.connection(), live)
        audit(session, actor, summary)
        return True
