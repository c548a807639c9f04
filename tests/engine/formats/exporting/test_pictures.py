import os
import struct
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.formats.catalog import ExportOptions, write_any
from engine.formats.errors import FileError
from engine.formats.exporting import pictures
from engine.messages import read_in
from tests.engine.formats.samples import EXAMPLES, TESTS
from tests.engine.harness import document

PURCHASE = EXAMPLES["PURCHASE_REQUEST"]


def png_size(**options):
    written = write_any(PURCHASE, "png", ExportOptions(**options))
    return struct.unpack(">II", written.content[16:24]), written.notes


@pytest.mark.parametrize("extension", ["svg", "dot"])
def test_a_picture_carries_the_title_version_legend_switches_and_overlay(extension):
    options = ExportOptions(View(details=True), Overlay(notes={"REVIEW": "12 open"}), version="Version 3")
    text = write_any(PURCHASE, extension, options).content.decode()
    for words in ("Purchase request", "Version 3", "Cancelled", "Within 3 working days", "12 open"):
        assert words in text


def test_a_png_grows_with_its_scale():
    (width, height), _ = png_size(scale=1)
    assert png_size(scale=3)[0] == pytest.approx((3 * width, 3 * height), abs=3)


def test_a_png_that_would_be_too_large_is_made_smaller_and_says_so(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 100_000)
    (width, height), notes = png_size(scale=8)
    assert 95_000 < width * height < 102_000
    assert "too large" in notes[0]


@pytest.mark.parametrize("scale", [0, 100, float("nan")])
def test_a_scale_out_of_range_is_refused(scale):
    with pytest.raises(FileError, match=r"from 0\.25 to 8"):
        png_size(scale=scale)


@pytest.mark.parametrize("extension", ["svg", "dot", "mmd", "html", "pdf"])
def test_every_picture_can_have_lanes(extension):
    def lanes_named(**switches):
        content = write_any(PURCHASE, extension, ExportOptions(View(details=False, **switches))).content
        if extension == "pdf":
            content = "".join(sheet.extract_text() for sheet in PdfReader(BytesIO(content)).pages).encode()
        return content.count(b"Finance and Board")

    assert lanes_named(lanes=True) > lanes_named()


def test_a_pdf_has_its_fonts_inside():
    content = write_any(PURCHASE, "pdf").content
    assert content.startswith(b"%PDF")
    assert b"/FontFile" in content


@pytest.mark.parametrize(("language", "font"), [("ko", "CJKkr"), ("ja", "CJKjp")])
def test_a_pdf_shows_both_scripts_in_the_font_of_its_language(language, font):
    both = document("states: {A: {label: 검토, kind: start, outcomes: {GO: {label: 直接承認, ends: complete}}}}")
    with read_in(language):
        [page] = PdfReader(BytesIO(write_any(both, "pdf").content)).pages
    assert all(word in page.extract_text() for word in ("검토", "直接承認"))
    names = [each["/BaseFont"] for each in page["/Resources"]["/Font"].values()]
    assert {font in name for name in names if "CJK" in name} == {True}


def test_korean_is_refused_with_the_package_where_the_server_has_only_latin_fonts(tmp_path):
    latin = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None)
    if latin is None:
        pytest.skip("optional: install fonts-dejavu-core")
    settings = tmp_path / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{latin.parent}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    program = """
from engine.examples import examples
from engine.formats.catalog import write_any
from engine.formats.errors import FileError
korean = examples()[-1].only(list(examples()[-1].processes)[:1])
for document, extension in ((examples()[1], "png"), (korean, "svg"), (korean, "png"), (korean, "pdf")):
    try:
        print(write_any(document, extension).notes)
    except FileError as error:
        print(error)
"""
    environment = {**os.environ, "FONTCONFIG_FILE": str(settings)}
    lines = subprocess.check_output([sys.executable, "-c", program], cwd=TESTS.parent, env=environment).splitlines()
    assert lines[:2] == [b"()", b"()"]
    assert [b"fonts-noto-cjk" in line for line in lines[2:]] == [True, True]
