"""A process with some fields, all of which the admin may edit."""

from textwrap import dedent, indent

from engine.formats.syntax import yaml_file
from tests.engine.harness import one_state


def with_fields(fields, rest="", outcomes=""):
    """One field a line."""
    specs = yaml_file.load(dedent(fields).encode())
    editable = ", ".join(key for key, spec in specs.items() if "computed" not in spec)
    settings = f"fields:\n{indent(dedent(fields), '  ')}\n{dedent(rest)}"
    return one_state(f"GO: {{next: B}}, {outcomes}", settings, f"edit: [{editable}]")
