"""English in the source that is no whole message. `python -m tests.english PATH...` lists it."""

import ast
import re
import sys
from pathlib import Path

from jinja2 import Environment, nodes

ROOT = Path(__file__).parents[1]
SAYING = {"say", "say_in", "say_count", "gettext", "ngettext", "pgettext", "npgettext"}
# These speak English to everyone.
ENGLISH_ONLY = ("studio/cli/", "studio/api/", "studio/templates/api/", "engine/__init__.py")
# What is given to these is for a program, a log or a programmer.
NOT_FOR_USERS = re.compile(
    r"(re|log|_log|logging|.*logger|warnings)\.\w+|.*\.(exec_driver_sql|cursor|get_header)|text|sa\.text|TypeVar|Literal"
    r"|(Type|Runtime|Assertion|Lookup|Key|Attribute|NotImplemented)Error"
)
PROSE = re.compile(r"(?<![\w.:=/#<-])(?:[A-Za-z][a-z’]+,? [a-z]{2,}(?![\w=(-])|(?!Waypost$)[A-Z][a-z]{2,}(?![\w(=/-]))")
ANY_WORD = re.compile(r"[A-Za-z]{2,}")
# For words that are read rather than written, or written into a file's syntax. It covers its whole statement.
NO_MESSAGE = "# not a message"


def in_python(source):
    lines = source.splitlines()

    def walk(node):
        if isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return
        if isinstance(node, ast.stmt) and any(
            NO_MESSAGE in line for line in lines[max(node.lineno - 2, 0) : node.lineno]
        ):
            return
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call):
            name = ast.unparse(node.func)
            if NOT_FOR_USERS.fullmatch(name):
                return
            if name in SAYING:
                if not isinstance(node.args[0], ast.Constant):
                    yield node.lineno, "a message whose id is worked out"
                children = [each for each in children if not isinstance(each, ast.Constant)]
        for annotation in (getattr(node, name, None) for name in ("annotation", "returns")):
            children = [each for each in children if each is not annotation]
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and PROSE.search(node.value):
            yield node.lineno, node.value
        for child in children:
            yield from walk(child)

    return walk(ast.parse(source))


def in_template(source):
    def walk(node):
        children = list(node.iter_child_nodes())
        if isinstance(node, nodes.Call) and getattr(node.node, "name", "") in SAYING:
            children = [each for each in children if not isinstance(each, nodes.Const)]
        if isinstance(node, nodes.Keyword) and node.key in ("class", "id"):
            return
        if isinstance(node, nodes.Pair) and getattr(node.key, "value", "") == "hx-trigger":
            return
        if isinstance(node, nodes.Const) and isinstance(node.value, str) and PROSE.search(node.value):
            yield node.lineno, node.value
        for child in children:
            yield from walk(child)

    environment = Environment(extensions=["jinja2.ext.i18n"])
    environment.newstyle_gettext = True
    yield from walk(environment.parse(source))
    markup = source
    for gap in (
        r"\{% block \w+_(class|id) %\}.*?%\}|\{% trans.*?endtrans %\}|\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}",
        r"<(code|kbd|script|style|pre)\b.*?</\1>|&\w+;|Waypost",
    ):
        markup = re.sub(gap, lambda match: "\n" * match[0].count("\n"), markup, flags=re.DOTALL)
    shown = r'(?:aria-label|title|placeholder|alt|confirm)="([^"]*)"|(?:^|>)((?:[^<>"]|"[^"<>=]*")*)(?=<|$)'
    for match in re.finditer(shown, markup):
        if ANY_WORD.search(text := match[1] or match[2] or "") and '="' not in text:
            yield markup.count("\n", 0, match.start()) + 1, text.strip()


def loose_english(*paths):
    for path in paths:
        for file in sorted([path] if path.is_file() else path.rglob("*")):
            name = file.resolve().relative_to(ROOT).as_posix()
            find = {".py": in_python, ".html": in_template}.get(file.suffix)
            if find and not name.startswith(ENGLISH_ONLY):
                yield from (f"{name}:{line}: {text[:90]!r}" for line, text in sorted(find(file.read_text("utf-8"))))


if __name__ == "__main__":
    print(*loose_english(*map(Path, sys.argv[1:])), sep="\n")
