"""The process file's JSON Schema, derived from the model so that the two cannot drift apart."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from engine.definition.spec.document import FORMAT, Document
from engine.definition.spec.process import option_from_path
from engine.definition.spec.scenario import blank_as_map
from engine.definition.spec.settings import as_list, as_map
from engine.definition.spec.when import TESTS, TRACKS_TESTS, check_tests

_TEXT = {"type": "string"}
_TITLE = "Waypost process file"


class _WithShorthands(GenerateJsonSchema):
    """Pydantic describes what our validators give. A file holds what they take."""

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        full, reader = super().function_before_schema(schema), schema["function"]["function"]
        if reader is as_list:
            return {"anyOf": [full, full["items"]]}
        if reader is as_map:
            return {"anyOf": [full, {"type": "array", "items": _TEXT}, _TEXT]}
        if reader is blank_as_map:
            return {**full, "type": ["object", "null"]}
        if reader is option_from_path:
            return {"anyOf": [_TEXT, full]}
        if reader is check_tests:
            return {**full, "propertyNames": {"enum": [*TESTS, *TRACKS_TESTS]}}
        return full

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        """A lone item fits the list's shape too."""
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        """Any scalar is read as text."""
        return {"type": ["string", "number", "boolean"]}

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        """A key with nothing after it has no settings."""
        full = super().model_schema(schema)
        full.pop("description", None)  # Docstrings speak to the code's readers.
        return {**full, "type": ["object", "null"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    schema = Document.model_json_schema(schema_generator=_WithShorthands)
    schema["properties"]["format"] = {"const": FORMAT}
    return {"$schema": _WithShorthands.schema_dialect, **schema, "title": _TITLE, "type": "object"}
