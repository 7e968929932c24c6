"""JSON Schemas written in YAML. Every scalar was read as text, so numbers and booleans have to be restored."""

from __future__ import annotations

import json
from typing import Any

from apiproof.loops.document import Fields

_NON_TEXT_TYPES = ("boolean", "integer", "number")
_NON_TEXT_KEYWORDS = (
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "multipleOf",
    "uniqueItems",
    "additionalProperties",
)


def read_schema(state_fields: Fields) -> dict[str, Any] | None:
    schema = state_fields.mapping("schema")
    if not schema:
        return None
    if schema.get("type") != "object":
        state_fields.add_problem("schema must have `type: object`")
    if not _is_schema(schema):
        state_fields.add_problem(
            "schema is not a JSON Schema: each property needs `{type: …}`, and required and enum are lists"
        )
        return None
    return _restore_mapping(schema)


def properties_of(schema: dict[str, Any] | None) -> dict[str, Any]:
    if schema is None:
        return {}
    return schema.get("properties") or {}


def coerce(value: Any, schema: Any) -> Any:
    """The value with numbers and booleans where the schema wants them."""
    if not isinstance(schema, dict):
        schema = {}
    if isinstance(value, dict):
        return {key: coerce(inner, properties_of(schema).get(key)) for key, inner in value.items()}
    if isinstance(value, list):
        return [coerce(item, schema.get("items")) for item in value]
    if isinstance(value, str) and schema.get("type") in _NON_TEXT_TYPES:
        return _parse_literal(value)
    return value


def _is_schema(part: object) -> bool:
    if not isinstance(part, dict):
        return False
    if not isinstance(part.get("required", []), list) or not isinstance(part.get("enum", []), list):
        return False
    properties = part.get("properties", {})
    if not isinstance(properties, dict):
        return False
    if part.get("items") and not _is_schema(part["items"]):
        return False
    return all(_is_schema(inner) for inner in properties.values())


def _restore(part: object) -> object:
    if isinstance(part, dict):
        return _restore_mapping(part)
    if isinstance(part, list):
        return [_restore(item) for item in part]
    if part is None:
        return None
    return str(part)


def _restore_mapping(part: dict[Any, Any]) -> dict[str, Any]:
    restored = {}
    for key, value in part.items():
        if key in _NON_TEXT_KEYWORDS and isinstance(value, str):
            restored[str(key)] = _parse_literal(value)
        elif key == "enum" and isinstance(value, list):
            restored["enum"] = [coerce(choice, part) for choice in value]
        else:
            restored[str(key)] = _restore(value)
    return restored


def _parse_literal(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text
