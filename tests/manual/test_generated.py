"""What `make docs` writes is up to date, and right."""

import json
import re
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from engine.formats.process_file import read_file
from engine.store.tables import Base
from tests.manual.schema import json_schema
from tests.random_processes import random_document

SCHEMA = json.loads(Path("docs/process.schema.json").read_text())
FILES = [*Path("tests/cases").glob("*.yaml"), *Path("engine/examples").glob("*.yaml")]


def test_the_schema_is_the_models():
    Draft202012Validator.check_schema(SCHEMA)
    assert json_schema() == SCHEMA


def test_exports_and_files_written_by_hand_fit_the_schema():
    validator = Draft202012Validator(SCHEMA)
    documents = [
        *map(read_file, [*FILES, "tests/studio/editor/parts/everything.yaml"]),
        *map(random_document, range(10)),
    ]
    for data in (*(document.plain() for document in documents), *(yaml.safe_load(file.read_bytes()) for file in FILES)):
        assert [error.message for error in validator.iter_errors(json.loads(json.dumps(data, default=str)))] == []


@pytest.mark.parametrize(
    "state", [{"kind": "begin"}, {"outcome": {}}, {"outcomes": {"A": {"when": {"amount": {"over": 1}}}}}]
)
def test_the_schema_refuses_mistakes(state):
    assert not Draft202012Validator(SCHEMA).is_valid({"format": 1, "processes": {"P": {"states": {"S": state}}}})


def test_the_data_model_shows_every_table_and_column():
    words = set(re.findall(r">(\w+)", Path("docs/images/data-model.svg").read_text("utf-8")))
    assert {name for table in Base.metadata.tables.values() for name in (table.name, *table.columns.keys())} <= words
