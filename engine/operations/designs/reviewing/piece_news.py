"""Telling the owners of a piece's users that a newer version waits."""

from collections.abc import Collection

from engine.definition.changes.designs import differs
from engine.definition.editing.pieces import using
from engine.messages import joined, say
from engine.operations.access import Actor, label_of, process_to_edit
from engine.operations.designs.processes import newest_version
from engine.operations.designs.reviewing.telling import own_admins, tell
from engine.operations.site import Site
from engine.store.designs.pieces import versions_using
from engine.store.tables.drafts import ProcessRow


def tell_users(site: Site, actor: Actor, key: str, but: Collection[str] = ()) -> None:
    """Only where it changes something, which takes too long to find out under the write lock."""
    with site.database.read_session() as session:
        if not (published := versions_using(session, key)):
            return
        version, piece = newest_version(session, process_to_edit(session, actor, key)), site.piece(session, key)
        assert version and piece
        live = {id_: site.published(session.connection(), id_, number) for id_, (number, _) in published.items()}
    behind = [id_ for id_, user in live.items() if user.key not in but and differs(user, using(user, [piece]))]
    with site.database.write_session() as session:
        for user in (session.get_one(ProcessRow, id_) for id_ in behind):
            named = {"piece": version.label, "number": version.number, "process": label_of(user)}
            subject = say("Version %(number)s of %(piece)s is ready for %(process)s", **named)
            text = say("%(process)s uses %(piece)s, and takes this version when it is next published.", **named)
            owners = [each.id for each in own_admins(session, user) if each.id != actor.id and not user.archived]
            tell(site, session, user, owners, subject, joined("\n\n", [text, version.note]), "publish")
