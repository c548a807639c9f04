"""The dry run's own controls."""

from wtforms import SelectField

from engine.definition.spec.scenario import Step
from engine.messages import say, say_in
from engine.scenarios.playing.dry_run import DryRun
from studio.inputs.base import Form
from studio.inputs.duration import DurationField


class WaitForm(Form):
    span = DurationField(say("Move the clock by"), default="1d")


class PeopleForm(Form):
    person = SelectField(say("Person"))
    change = SelectField(say_in("noun", "Change"))

    def offer(self, run: DryRun) -> None:
        groups, people = run.process.groups.items(), list(run.cast)
        self.person.choices = {name: name for name in people}
        self.change.choices = {
            **{f"join:{key}": say("joins %(group)s", group=label) for key, label in groups},
            **{f"leave:{key}": say("leaves %(group)s", group=label) for key, label in groups},
            **{f"away:{name}": say("is away, and %(name)s stands in", name=name) for name in people},
            "away:": say("is back"),
        }

    def step(self) -> Step:
        verb, _, what = self.change.data.partition(":")
        return Step.model_validate({verb: {self.person.data: what or None}})
