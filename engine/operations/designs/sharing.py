"""Making a track of states and a piece of a track, and fitting a process to a piece that it uses."""

from collections.abc import Collection

from sqlalchemy import select

from engine.definition.design import Design
from engine.definition.editing.amending import existing
from engine.definition.editing.pieces import lacking
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.editing.wrapping import make_track, split_off
from engine.definition.keys import fold, key_from_label, label_from_key, unused_key
from engine.definition.spec.places import Place, with_part
from engine.definition.targets.cells import group_of
from engine.messages import say
from engine.operations.access import Actor, process_row, process_to_edit, require_designer
from engine.operations.designs.designing import designing, workbench
from engine.operations.designs.drafts import CHANGED_MEANWHILE, edit_draft
from engine.operations.designs.versions import NotPublishable, freeze, verdict_of
from engine.operations.errors import Invalid
from engine.operations.people.groups.placing import Placing, load_placed
from engine.operations.people.members import matrix_in
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.scenarios.replaying.wrapped import tests_following
from engine.store.tables.drafts import ProcessRow


def wrap_in_a_track(bench: Workbench, level: str, keys: Collection[str], name: str) -> Place:
    track = make_track(bench, level, keys, name)
    if bench.spec.scenarios:
        tests = tests_following(bench.before.process, bench.result().process, track.key)
        bench.spec = bench.spec.model_copy(update={"scenarios": tests})
    return track


def make_piece(site: Site, actor: Actor, key: str, track: Place) -> str:
    """It is published at once, since the track could not use it otherwise. Gives its key."""
    require_designer(actor)
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        bench = workbench(session, row.id, before := site.draft(session, row))
        try:
            name = existing(bench, track).label or label_from_key(track.own_key)
            new = unused_key(key_from_label(name, "PIECE"), session.scalars(select(ProcessRow.key)))
            piece = Design(new, split_off(bench, track, new), before.library, before.pieces)
        except EditError as error:
            raise Invalid(str(error)) from None
    if (verdict := verdict_of(piece.process)).obstacles:
        raise NotPublishable(name, verdict)
    with designing(site, actor) as work:
        row = process_to_edit(work.session, actor, key)
        now = "" if process_row(work.session, new) else work.editable_draft(row).digest
        require_as_seen(before.digest, now, CHANGED_MEANWHILE)
        work.library = before.library
        created = work.create(new, piece.spec, say("Made it of a track of %(process)s", process=row.key))
        freeze(work, created, piece, note="", approver=None)
        work.edit(row, before, bench.spec, say("Made a piece of %(part)s", part=name), track)
    _share_teams(site, actor, key, new, list(piece.spec.groups))
    return new


def add_what_it_needs(site: Site, actor: Actor, key: str, track: Place) -> None:
    """The fields and groups of a track's piece that the draft lacks, and the teams that fill them there."""
    groups, pieces = list[str](), list[str]()

    def change(bench: Workbench) -> Place:
        existing(bench, track)
        pieces.append(bench.before.process.tracks[track.key].uses or "")
        for place, part in lacking(bench.before.process, track.key).items():
            bench.spec = with_part(bench.spec, place, part)
            groups.extend([place.key] * (place.section == "group"))
        return track

    edit_draft(site, actor, key, track, change, summary=lambda part: say("Added what %(part)s needs", part=part))
    _share_teams(site, actor, pieces[0], key, groups)


def _share_teams(site: Site, actor: Actor, source: str, key: str, groups: list[str]) -> None:
    if not groups:
        return
    with site.database.write_session() as session, changing_people(site, session, actor):
        theirs, row = process_row(session, source), process_to_edit(session, actor, key)
        teams = [placed for placed in load_placed(session, theirs.id) if placed.holder.is_team] if theirs else []
        for group in groups:
            placing = Placing(session, actor, row, matrix_in(site, session, row, group, "group"))
            placing.add(placed for placed in teams if group_of(placed.cell) == fold(group))
