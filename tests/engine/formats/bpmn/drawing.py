"""Small models of other tools, and requests run through what they import as."""

from xml.sax.saxutils import escape, quoteattr

from engine.checks.thorough import check
from engine.definition.compile import compile_document
from engine.definition.spec.scenario import Step
from engine.formats.catalog import ImportChoices, read_any
from engine.run.moving.routing import offered
from engine.run.standing.waiting import waiting_for
from engine.scenarios.playing.dry_run import DryRun


def node(tag, identifier, name="", inside="", **attributes):
    more = "".join(f" {key.replace('_', ':')}={quoteattr(value)}" for key, value in attributes.items())
    return f"<{tag} id={quoteattr(identifier)} name={quoteattr(name)}{more}>{inside}</{tag}>"


def task(identifier, name="", inside="", **attributes):
    return node("userTask", identifier, name or identifier, inside, **(attributes or {"x_candidateGroups": identifier}))


def gateway(identifier="g", name="", **attributes):
    return node("exclusiveGateway", identifier, name, **attributes)


def end(identifier="e", name="End"):
    return node("endEvent", identifier, name)


def flow(ends, name="", when=""):
    """With no name or condition, `a>b` has the id `a-b`."""
    source, target = ends.split(">")
    condition = when and f"<conditionExpression>{escape(when)}</conditionExpression>"
    return node(
        "sequenceFlow", f"{source}-{target}{name}{when[:40]}", name, condition, sourceRef=source, targetRef=target
    )


def flows(text):
    return "".join(map(flow, text.split()))


def form(*properties):
    return f"<extensionElements>{''.join(f'<x:formProperty {each}/>' for each in properties)}</extensionElements>"


def model(*elements, start='<startEvent id="s"/>'):
    return (
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:x="urn:x">'
        f'<process id="p" name="P">{start}{"".join(elements)}</process></definitions>'
    )


class Imported:
    def __init__(self, text, filename="a.bpmn", **choices):
        reading = read_any(text.encode() if isinstance(text, str) else text, filename, ImportChoices(**choices))
        self.process = next(iter(compile_document(reading.document).values()))
        self.notes = " ".join(reading.notes)
        self.asked = [question.subject for question in reading.questions if question.open]

    def findings(self):
        return [finding.code for finding in check(self.process).findings]

    def run(self, *labels, **data):
        """Start with the data, and have someone who is waited for take each outcome in turn."""
        run = DryRun(self.process)
        assert not run.play(Step(start={"data": data})).refusal
        for label in labels:
            assert not decide(run, label).refusal
        return run

    def place(self, *labels, **data):
        return self.process.states[self.run(*labels, **data).request.state].label

    def status(self, *labels, **data):
        return self.run(*labels, **data).request.status


def decide(run, label, person=None, **data):
    (key,) = (outcome.key for outcome in offered(run.situation) if outcome.label == label)
    return run.play(Step.model_validate({"decide": key, "as": person or min(waiting_for(run.situation)), "data": data}))
