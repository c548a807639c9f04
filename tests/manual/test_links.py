"""The manual holds together, and its commands exist."""

import re
import shlex
from pathlib import Path

import click
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

from studio.cli import COMMANDS, main

PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def html_of(page):
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=4)
    return BeautifulSoup(markdown.render(page.read_text("utf-8")), "html.parser")


HTML = {page.resolve(): html_of(page) for page in PAGES}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or HTML[target].find(id=anchor) is not None)


@pytest.mark.parametrize("page", HTML, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = [tag.get("href") or tag["src"] for tag in HTML[page].select("a, img")]
    assert [link for link in links if "://" not in link and not leads_somewhere(page, link)] == []


def test_the_studios_pages_link_to_headings_that_exist():
    templates = "".join(file.read_text("utf-8") for file in Path("studio/templates").rglob("*.html"))
    links = [f"{page}.md#{anchor}" for page, anchor in re.findall(r'help_link\("([\w-]+)"(?:, "([\w-]+)")?', templates)]
    of_forms = re.findall(r'"(designing|testing)", "([\w-]+)"\)', templates)
    links += [f"{page}.md#{anchor}" for page, anchor in of_forms]
    assert "designing.md#who-decides" in links
    assert [link for link in links if not leads_somewhere(Path("docs/tutorial.md").resolve(), link)] == []


def test_the_readme_lists_every_page_and_the_manual_every_command():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []
    assert [
        name for name in COMMANDS if f"`waypost {name}" not in Path("docs/command-line.md").read_text("utf-8")
    ] == []


def test_commands_in_the_manual_take_the_options_that_it_gives_them():
    code = (line for html in HTML.values() for tag in html.select("code") for line in tag.text.splitlines())
    shown = [shlex.split(line, comments=True)[1:] for line in code if re.match(r"waypost [a-z]", line)]
    assert len(shown) > 20
    for words in shown:
        command = main
        while isinstance(command, click.Group) and words:
            command = command.get_command(None, words.pop(0))
        assert command is not None
        known = {
            "--help",
            *(name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)),
        }
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known
