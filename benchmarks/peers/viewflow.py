"""django-viewflow through its activation API, with no HTTP, forms or templates. Its models import only after setup."""

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction

from benchmarks.peers.work import (
    HAPPY_PATH,
    INBOX_OWNER,
    MEMBERS,
    OPEN_REQUESTS,
    PAGE,
    deciding,
    listing,
    pragmas,
    require,
)


def prepare(folder, synchronous, claim):
    """Without `claim`, tasks have an owner from the start and users are already loaded, which is its cheapest path."""
    options = {"init_command": pragmas(synchronous), "transaction_mode": "IMMEDIATE"}
    django_apps = ["django.contrib.auth", "django.contrib.contenttypes"]
    settings.configure(
        INSTALLED_APPS=[*django_apps, "viewflow", "viewflow.workflow", "benchmarks.peers.viewflow_app"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "peer.db", "OPTIONS": options}},
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)

    from django.contrib.auth.models import Group, Permission, User
    from viewflow.workflow.models import Process, Task

    from benchmarks.peers.viewflow_app.flows import AssignedFlow, ClaimFlow

    view = Permission.objects.get(codename="view_process")
    for pk, role in MEMBERS:
        group = Group.objects.create(name=role)
        group.permissions.add(view, Permission.objects.create(codename=role, content_type=view.content_type))
        User.objects.create(pk=pk, username=role).groups.add(group)
    users = User.objects.in_bulk()

    def create():
        return (ClaimFlow if claim else AssignedFlow).start.run().pk

    @transaction.atomic  # What Viewflow's default flow lock amounts to.
    def decide(pk, user, outcome):
        user = User.objects.get(pk=user) if claim else users[user]
        task = Task.objects.select_related("process", "owner").get(process=pk, finished=None)
        activation = task.flow_task.activation_class(task)
        if claim:
            require(task.flow_task.can_assign(user, task))
            activation.assign(user)
        require(task.flow_task.can_execute(user, task))
        activation.start(None)
        task.data["outcome"] = task.process.data["outcome"] = outcome  # The task row is the history.
        task.process.save(update_fields=["data"])
        activation.execute()

    def closed(pk):
        decided = Task.objects.filter(process=pk, flow_task_type="HUMAN", status="DONE", data__has_key="outcome")
        return Process.objects.get(pk=pk).status == "DONE" and decided.count() == len(HAPPY_PATH)

    return create, decide, closed


def stored(folder, synchronous):
    return deciding(*prepare(folder, synchronous, claim=False))


def inbox(folder):
    create, decide, _ = prepare(folder, "FULL", claim=True)

    from django.contrib.auth.models import User
    from viewflow.workflow.models import Process, Task

    from benchmarks.peers.viewflow_app.flows import ClaimFlow

    for done in range(6):  # Processes 1 to 6 are real ones, stopped after 0 to 5 decisions.
        pk = create()
        for step in HAPPY_PATH[:done]:
            decide(pk, *step)

    def copied(model):
        names = [f.column for f in model._meta.concrete_fields]
        return ", ".join(f'"{name}"' for name in names if name not in ("id", "process_id", "created"))

    with transaction.atomic(), connection.cursor() as sql:  # The rest are copies of those six.
        sql.execute(
            f"CREATE TEMP TABLE copy AS WITH RECURSIVE n(i) AS (SELECT 7 UNION ALL SELECT i + 1 FROM n"
            f" WHERE i < {OPEN_REQUESTS}) SELECT i, datetime('2020-01-01', i || ' minutes') AS at,"
            " 1 + i % 6 AS source FROM n"
        )
        sql.execute(
            f"INSERT INTO viewflow_process (id, created, {copied(Process)})"
            f" SELECT i, at, {copied(Process)} FROM copy CROSS JOIN viewflow_process ON id = source"
        )
        sql.execute(
            f"INSERT INTO viewflow_task (process_id, created, {copied(Task)})"
            f" SELECT i, at, {copied(Task)} FROM copy CROSS JOIN viewflow_task ON process_id = source"
        )
        sql.execute("ANALYZE")
    user = User.objects.get(pk=INBOX_OWNER)
    return listing(lambda: list(Task.objects.queue([ClaimFlow], user)[:PAGE]))
