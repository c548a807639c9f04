"""A plan for a simulation, in YAML or JSON."""

from typing import Any

from engine.definition.compiled import Process
from engine.formats.errors import FileError
from engine.formats.process_file import check_size, with_lines
from engine.formats.syntax import json_file, yaml_file
from engine.formats.syntax.text import UNICODE, text_of
from engine.messages import say
from engine.simulation.plan import BadPlan, Plan, plan_for

MAX_PLAN_BYTES = 1024 * 1024


def read_plan(content: bytes, is_json: bool, *processes: Process) -> Plan:
    """Whatever it names must be in one of the processes."""
    check_size(content, MAX_PLAN_BYTES)
    text, syntax = text_of(content, None, among=UNICODE).text, json_file if is_json else yaml_file
    data: Any = syntax.load(text)
    if not isinstance(data, dict):
        raise FileError(say("This is not a plan, which has settings such as arrivals_per_day: 40."), line=1)
    try:
        return plan_for(data, *processes)
    except BadPlan as error:
        raise with_lines(error.faults, text, syntax) from None


def write_plan(plan: Plan) -> bytes:
    return yaml_file.dump(plan.plain())
