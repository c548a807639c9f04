"""Writing a process and a scenario in a few lines of YAML."""

from textwrap import dedent, indent

from engine.definition.compile import compile_document
from engine.definition.spec.scenario import Step
from engine.formats.process_file import read_document
from engine.formats.syntax import yaml_file
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure

# What a process gets unless it has the section itself.
USUAL = {
    "groups": "[RED, BLUE, EMPTY]",
    "test_people": "{requester: {manager: boss}, r1: {groups: RED}, r2: {groups: RED}, r3: {groups: RED},"
    " b1: {groups: BLUE}, both: {groups: [RED, BLUE]}, other: {}}",
    "fields": "{amount: {type: number}, size: {type: choice, choices: [S, L]}, owner: {type: person}, memo: {}}",
}


def document(settings, library="{}"):
    settings = dedent(settings)
    usual = "".join(f"\n{name}: {value}" for name, value in USUAL.items() if f"\n{name}:" not in f"\n{settings}")
    return read_document(
        f"format: 1\nlibrary: {library}\nprocesses:\n  P:\n{indent(settings + usual, '    ')}".encode()
    )


def process(settings, library="{}"):
    return compile_document(document(settings, library))["P"]


def one_state(outcomes, settings="", state=""):
    """A start state A with these outcomes, a state B to rest in, and a closing state END."""
    return f"""{dedent(settings)}
states:
  A: {{kind: start, outcomes: {{{outcomes}}}, {state}}}
  B: {{outcomes: {{GO: {{next: END}}, BACK: {{next: A}}}}}}
  END: {{kind: complete}}
"""


def steps(script):
    """One step a line, without the dash and the outer braces."""
    lines = filter(None, map(str.strip, script.splitlines()))
    return [Step.model_validate(yaml_file.load(f"{{{line}}}".encode())) for line in lines]


def play(subject, script="start: {}"):
    """Assert that the script passes, on a process's settings or on a run so far, and give the run."""
    run = subject if isinstance(subject, DryRun) else DryRun(process(subject))
    failure = first_failure(run, steps(script))
    assert failure is None, str(failure)
    return run


def events(run, kind):
    return [event for event in run.history if isinstance(event, kind)]


def refusal_code(run, command):
    refusal = run.send(command).refusal
    return refusal and refusal.code
