"""Create the tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("display_name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("issuer", sa.Text(), nullable=True),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("is_admin", sa.Boolean(), nullable=False),
        sa.Column("is_designer", sa.Boolean(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("manager_id", sa.Integer(), nullable=True),
        sa.Column("session_epoch", sa.Integer(), nullable=False),
        sa.Column("wants_waiting_mail", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["manager_id"], ["account.id"], name="fk_account_manager_id"),
        sa.PrimaryKeyConstraint("id", name="pk_account"),
        sa.UniqueConstraint("folded_name", name="uq_account_folded_name"),
        sa.UniqueConstraint("issuer", "subject", name="uq_account_issuer_subject"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "answer",
        sa.Column("key_digest", sa.LargeBinary(), nullable=False),
        sa.Column("call_digest", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("key_digest", name="pk_answer"),
    )
    op.create_index("ix_answer_expires_at", "answer", ["expires_at"])

    op.create_table(
        "counter",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_counter"),
    )
    op.create_table(
        "level_type",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("depth", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="pk_level_type"),
    )
    op.create_table(
        "process",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("folded_key", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("edited_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_process"),
        sa.UniqueConstraint("folded_key", name="uq_process_folded_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sign_in_attempt",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_sign_in_attempt"),
    )
    op.create_index("ix_sign_in_attempt_address_at", "sign_in_attempt", ["address", "at"])
    op.create_index("ix_sign_in_attempt_at", "sign_in_attempt", ["at"])
    op.create_index("ix_sign_in_attempt_folded_name_at", "sign_in_attempt", ["folded_name", "at"])

    op.create_table(
        "site_setting",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_site_setting"),
    )
    op.create_table(
        "state_type", sa.Column("key", sa.Text(), nullable=False), sa.PrimaryKeyConstraint("key", name="pk_state_type")
    )
    op.create_table(
        "worker",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_worker"),
    )
    op.create_table(
        "absence",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("stand_in_id", sa.Integer(), nullable=False),
        sa.Column("begins", sa.DateTime(), nullable=False),
        sa.Column("ends", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["stand_in_id"], ["account.id"], name="fk_absence_stand_in_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_absence_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_absence"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_absence_user_id", "absence", ["user_id"])

    op.create_table(
        "action",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_action_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_action"),
    )
    op.create_table(
        "activity",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_activity_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_activity"),
    )
    op.create_table(
        "api_token",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_api_token_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_api_token"),
        sa.UniqueConstraint("token_hash", name="uq_api_token_token_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_api_token_user_id", "api_token", ["user_id"])

    op.create_table(
        "audit_entry",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("process_key", sa.Text(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_audit_entry_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_audit_entry"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "draft_edit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("reversal", sa.LargeBinary(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_draft_edit_process_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_draft_edit_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_draft_edit"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_draft_edit_process_id_id", "draft_edit", ["process_id", "id"])

    op.create_table(
        "dry_run",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("run", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_dry_run_process_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_dry_run_user_id"),
        sa.PrimaryKeyConstraint("process_id", "user_id", name="pk_dry_run"),
    )
    op.create_table(
        "field",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_field_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_field"),
    )
    op.create_table(
        "library_edit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("ticked", sa.JSON(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_library_edit_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_library_edit"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_library_edit_user_id_id", "library_edit", ["user_id", "id"])

    op.create_table(
        "library_item",
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("folded_key", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["level"], ["level_type.key"], name="fk_library_item_level"),
        sa.PrimaryKeyConstraint("level", "key", name="pk_library_item"),
        sa.UniqueConstraint("level", "folded_key", name="uq_library_item_level_folded_key"),
    )
    op.create_table(
        "member",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("folded_group", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("by_claim", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_member_process_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_member_user_id"),
        sa.PrimaryKeyConstraint("process_id", "folded_group", "user_id", name="pk_member"),
    )
    op.create_index("ix_member_user_id", "member", ["user_id"])

    op.create_table(
        "password_link",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_password_link_user_id"),
        sa.PrimaryKeyConstraint("token_hash", name="pk_password_link"),
    )
    op.create_index("ix_password_link_user_id", "password_link", ["user_id"])

    op.create_table(
        "process_group",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_process_group_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_process_group"),
    )
    op.create_table(
        "process_role",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("user_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_process_role_process_id"),
        sa.ForeignKeyConstraint(["user_id"], ["account.id"], name="fk_process_role_user_id"),
        sa.PrimaryKeyConstraint("process_id", "role", "user_id", name="pk_process_role"),
    )
    op.create_index("ix_process_role_user_id", "process_role", ["user_id"])

    op.create_table(
        "rule",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_rule_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_rule"),
    )
    op.create_table(
        "scenario",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_scenario_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_scenario"),
    )
    op.create_table(
        "test_person",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_test_person_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", name="pk_test_person"),
    )
    op.create_table(
        "version",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("description", sa.Text(), nullable=False),
        sa.Column("started_by", sa.JSON(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("published_by", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_version_process_id"),
        sa.ForeignKeyConstraint(["published_by"], ["account.id"], name="fk_version_published_by"),
        sa.PrimaryKeyConstraint("id", name="pk_version"),
        sa.UniqueConstraint("process_id", "number", name="uq_version_process_id_number"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "action_target",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("setting", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "key"], ["action.process_id", "action.key"], name="fk_action_target_process_id_key"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_action_target_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", "setting", "alt_sequence", name="pk_action_target"),
    )
    op.create_table(
        "activity_target",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("setting", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "key"], ["activity.process_id", "activity.key"], name="fk_activity_target_process_id_key"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_activity_target_process_id"),
        sa.PrimaryKeyConstraint("process_id", "key", "setting", "alt_sequence", name="pk_activity_target"),
    )
    op.create_table(
        "context",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("item_key", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("child_disabled", sa.Boolean(), nullable=False),
        sa.Column("state_type", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["level", "item_key"], ["library_item.level", "library_item.key"], name="fk_context_level_item_key"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_context_process_id"),
        sa.ForeignKeyConstraint(["state_type"], ["state_type.key"], name="fk_context_state_type"),
        sa.PrimaryKeyConstraint("process_id", "path", name="pk_context"),
    )
    op.create_index("ix_context_level_item_key", "context", ["level", "item_key"])

    op.create_table(
        "hierarchy",
        sa.Column("parent_level", sa.Text(), nullable=False),
        sa.Column("parent_key", sa.Text(), nullable=False),
        sa.Column("child_key", sa.Text(), nullable=False),
        sa.Column("child_level", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["child_level", "child_key"],
            ["library_item.level", "library_item.key"],
            name="fk_hierarchy_child_level_child_key",
        ),
        sa.ForeignKeyConstraint(
            ["parent_level", "parent_key"],
            ["library_item.level", "library_item.key"],
            name="fk_hierarchy_parent_level_parent_key",
        ),
        sa.PrimaryKeyConstraint("parent_level", "parent_key", "child_key", name="pk_hierarchy"),
    )
    op.create_index("ix_hierarchy_child_level_child_key", "hierarchy", ["child_level", "child_key"])

    op.create_table(
        "request",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("entered_at", sa.DateTime(), nullable=False),
        sa.Column("changed_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.Column("ending", sa.Text(), nullable=True),
        sa.Column("due", sa.DateTime(), nullable=True),
        sa.Column("wake_at", sa.DateTime(), nullable=True),
        sa.Column("path_digest", sa.BigInteger(), nullable=False),
        sa.Column("requester", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("entity", sa.Text(), nullable=True),
        sa.Column("snapshot", sa.Text(), nullable=False),
        sa.Column("data", sa.Text(), nullable=False),
        sa.Column("search_text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "version"], ["version.process_id", "version.number"], name="fk_request_process_id_version"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_request"),
    )
    op.create_index(
        "ix_request_due",
        "request",
        ["due"],
        sqlite_where=sa.text("due IS NOT NULL"),
        postgresql_where=sa.text("due IS NOT NULL"),
    )
    op.create_index("ix_request_process_id_status_version_id", "request", ["process_id", "status", "version", "id"])
    op.create_index(
        "ix_request_wake_at",
        "request",
        ["wake_at"],
        sqlite_where=sa.text("wake_at IS NOT NULL"),
        postgresql_where=sa.text("wake_at IS NOT NULL"),
    )

    op.create_table(
        "attachment",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=True),
        sa.Column("uploaded_by", sa.Integer(), nullable=True),
        sa.Column("uploaded_at", sa.DateTime(), nullable=False),
        sa.Column("request_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["request_id"], ["request.id"], name="fk_attachment_request_id"),
        sa.ForeignKeyConstraint(["uploaded_by"], ["account.id"], name="fk_attachment_uploaded_by"),
        sa.PrimaryKeyConstraint("key", name="pk_attachment"),
    )
    op.create_index("ix_attachment_request_id_uploaded_at", "attachment", ["request_id", "uploaded_at"])

    op.create_table(
        "context_action",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("action_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "path"], ["context.process_id", "context.path"], name="fk_context_action_process_id_path"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_context_action_process_id"),
        sa.PrimaryKeyConstraint("process_id", "path", "alt_sequence", name="pk_context_action"),
    )
    op.create_table(
        "context_activity",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("activity_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "path"], ["context.process_id", "context.path"], name="fk_context_activity_process_id_path"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_context_activity_process_id"),
        sa.PrimaryKeyConstraint("process_id", "path", "alt_sequence", name="pk_context_activity"),
    )
    op.create_table(
        "history",
        sa.Column("request_id", sa.Integer(), nullable=False),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("state", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("qualifier", sa.Text(), nullable=True),
        sa.Column("option", sa.Text(), nullable=True),
        sa.Column("next_state", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=True),
        sa.Column("seconds", sa.BigInteger(), nullable=True),
        sa.Column("late", sa.Boolean(), nullable=True),
        sa.Column("key_digest", sa.LargeBinary(), nullable=True),
        sa.Column("command_digest", sa.LargeBinary(), nullable=True),
        sa.Column("events", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["request_id"], ["request.id"], name="fk_history_request_id"),
        sa.PrimaryKeyConstraint("request_id", "sequence", name="pk_history"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_history_key_digest",
        "history",
        ["key_digest"],
        unique=True,
        sqlite_where=sa.text("key_digest IS NOT NULL"),
        postgresql_where=sa.text("key_digest IS NOT NULL"),
    )
    op.create_index(
        "ix_history_moves",
        "history",
        ["process_id", "version", "state", "outcome", "option", "next_state", "at", "seconds", "late", "request_id"],
        sqlite_where=sa.text("state IS NOT NULL"),
        postgresql_where=sa.text("state IS NOT NULL"),
    )

    op.create_table(
        "option",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("state_key", sa.Text(), nullable=False),
        sa.Column("ending_key", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "path"], ["context.process_id", "context.path"], name="fk_option_process_id_path"
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_option_process_id"),
        sa.PrimaryKeyConstraint("process_id", "path", "alt_sequence", name="pk_option"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("message_id", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Integer(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("lane", sa.Text(), nullable=False),
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(), nullable=False),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("last_error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["request_id"], ["request.id"], name="fk_outbox_request_id"),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_outbox_request_id",
        "outbox",
        ["request_id"],
        sqlite_where=sa.text("status IN ('held', 'failed', 'discarded')"),
        postgresql_where=sa.text("status IN ('held', 'failed', 'discarded')"),
    )
    op.create_index("ix_outbox_status_lane_next_attempt_at", "outbox", ["status", "lane", "next_attempt_at"])

    op.create_table(
        "request_term",
        sa.Column("term", sa.Text(), nullable=False),
        sa.Column("request_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["request_id"], ["request.id"], name="fk_request_term_request_id"),
        sa.PrimaryKeyConstraint("term", "request_id", name="pk_request_term"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "option_activity",
        sa.Column("process_id", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("option_sequence", sa.Integer(), nullable=False),
        sa.Column("alt_sequence", sa.Integer(), nullable=False),
        sa.Column("activity_key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["process_id", "path", "option_sequence"],
            ["option.process_id", "option.path", "option.alt_sequence"],
            name="fk_option_activity_process_id_path_option_sequence",
        ),
        sa.ForeignKeyConstraint(["process_id"], ["process.id"], name="fk_option_activity_process_id"),
        sa.PrimaryKeyConstraint("process_id", "path", "option_sequence", "alt_sequence", name="pk_option_activity"),
    )
    _seed()


def _seed() -> None:
    levels = sa.table("level_type", sa.column("key"), sa.column("depth"))
    names = ("process", "state", "outcome", "qualifier")
    op.bulk_insert(levels, [{"key": key, "depth": depth} for depth, key in enumerate(names)])
    kinds = ("start", "normal", "complete", "denied", "cancelled")
    op.bulk_insert(sa.table("state_type", sa.column("key")), [{"key": key} for key in kinds])
    counters = sa.table("counter", sa.column("name"), sa.column("value"))
    op.bulk_insert(counters, [{"name": name, "value": 0} for name in ("designs", "library", "people")])
