"""The dry run's own controls."""

import json
from collections.abc import Iterator

from wtforms import SelectField

from engine.definition.matrix import Matrix
from engine.definition.spec.scenario import Step
from engine.messages import say, say_in
from engine.scenarios.playing.dry_run import DryRun
from studio.inputs.base import Form
from studio.inputs.duration import DurationField


class WaitForm(Form):
    span = DurationField(say("Skip ahead by"), default="1d")


class PeopleForm(Form):
    person = SelectField(say("Person"))
    change = SelectField(say_in("noun", "Change"))

    def offer(self, run: DryRun) -> None:
        groups, people = run.process.groups.items(), list(run.cast)
        self.person.choices = {name: name for name in people}
        self.change.choices = {
            **{f"join:{key}": say("joins %(group)s", group=label) for key, label in groups},
            **{f"join:{choice}": say("joins %(group)s", group=title) for choice, title in _for_this_request(run)},
            **{f"leave:{key}": say("leaves %(group)s", group=label) for key, label in groups},
            **{f"away:{name}": say("is away, and %(name)s stands in", name=name) for name in people},
            "away:": say("is back"),
        }

    def step(self) -> Step:
        verb, _, what = self.change.data.partition(":")
        whom = json.loads(what) if what.startswith("{") else what or None
        return Step.model_validate({verb: {self.person.data: whom}})


def _for_this_request(run: DryRun) -> Iterator[tuple[str, str]]:
    """Memberships, as JSON, for the request's own values only."""
    data = run.request.data if run.request else {}
    for matrix in (Matrix(run.process, key) for key in run.process.per):
        if matrix.fields and data.keys() >= matrix.fields.keys():
            scope = {key: str(data[key]) for key in matrix.fields}
            yield json.dumps({matrix.key: scope}), matrix.title(matrix.cell(scope.values()))
