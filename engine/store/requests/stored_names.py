"""What requests, events and commands are called where they are stored. Python's names for them can change freely.

Members are listed in the order of their class. What is empty is not stored, so a new member needs only a name here.
Any other change takes a new `VERSION`, and a step in `older_forms.py`, because history is never rewritten.
"""

from engine.run import commands
from engine.run.history import events

VERSION = 2

# The members before these have columns of their own.
# not a message
SNAPSHOT = (
    "revision stakeholders outcome qualifier visit wake_at rested_in sent_from deciders past_voters stood_in "
    "migrated_by started_on reference lines levels since filled_with"
)
VISIT = "due deadlines reminders parked votes stand_ins handed handed_as reminded_for"  # not a message
LEVEL = "state status visit rested_in since"  # not a message
LINE = "passed deciders left_with"  # not a message

# An event's time is its row's, and each has a `track`.
# The keys of an `Eligible` and of a webhook's payload are stored as they are.
EVENTS: dict[type[events.Event], tuple[str, str]] = {  # not a message
    events.Started: ("started", "actor title data reference"),
    events.Entered: ("entered", "state status due option"),
    events.DueSet: ("due_set", "due"),
    events.DueMoved: ("due_moved", "due"),
    events.Voted: ("voted", "actor seat outcome next qualifier note intervention"),
    events.Stayed: ("stayed", "actor seat outcome qualifier note intervention"),
    events.Taken: ("taken", "state outcome qualifier note actor deciders ends preset eligible turn"),
    events.TrackSkipped: ("track_skipped", ""),
    events.Stopped: ("stopped", "state"),
    events.TurnChanged: ("turn_changed", "to"),
    events.Edited: ("edited", "actor changes voided_votes only_in"),
    events.Reminded: ("reminded", "number"),
    events.Ran: ("ran", "activity"),
    events.Noted: ("noted", "activity text"),
    events.NotSet: ("not_set", "activity field value reason"),
    events.Email: ("email", "activity to subject text addresses quoted"),
    events.Webhook: ("webhook", "activity endpoint payload"),
    events.StakeholdersChanged: ("stakeholders_changed", "actor added removed"),
    events.HandedOver: ("handed_over", "actor seat to note"),
    events.Moved: ("moved", "actor state note"),
    events.Parked: ("parked", "outcome"),
    events.Commented: ("commented", "actor text"),
    events.GainedView: ("gained_view", "actor"),
    events.Migrated: ("migrated", "actor from_version to_version states data voided_votes note previous"),
}
EVENT_NAMES = {kind: name for kind, (name, _) in EVENTS.items()}

# Only in the digest by which a repeated command is known. A digest cannot be upgraded, so these never change.
COMMAND_NAMES: dict[type[commands.Command], str] = {  # not a message
    commands.Start: "Start",
    commands.Decide: "Decide",
    commands.Edit: "Edit",
    commands.Wait: "Wait",
    commands.HandOver: "HandOver",
    commands.Move: "Move",
    commands.AddStakeholders: "AddStakeholders",
    commands.RemoveStakeholders: "RemoveStakeholders",
    commands.Comment: "Comment",
}
