"""Nested objects and lists as rows, each under the keys and the owners that lead to it."""

import re
from collections.abc import Iterator
from typing import Any

from hoptrail.index.formats.blocks import Block, Heading, Paragraph, Table, tidy
from hoptrail.index.formats.tables import Cell, read_table
from hoptrail.index.formats.tables.rows import Field, naming_field, rows

Path = tuple[str, ...]

_COLUMN_KEYS = ("columns", "header", "headers", "fields")
_LONGEST_OWNER = 100


def value_blocks(value: Any, path: Path = ()) -> Iterator[Block]:
    if _is_plain(value):
        yield from (Heading(1, " > ".join(path)), Paragraph(_shown(value))) if _shown(value) else ()
    elif isinstance(value, dict):
        value = _with_column_names(value)
        is_record = naming_field(list(fields(value, nested=False)), or_first=False) is not None
        yield from _object(value, path, Table("", 1), 0, is_record)
    elif all(isinstance(item, list) and _is_plain(item) for item in value):
        if any(map(_shown, value)):
            yield Heading(1, " > ".join(path))
            yield from read_table([Cell(_shown(cell)) for cell in item] for item in value)
    else:
        table = Table("", len(value))
        for number, item in enumerate(value):
            is_object = isinstance(item, dict)
            yield from _object(item, path, table, number, True) if is_object else value_blocks(item, path)


def fields(value: dict[str, Any], nested: bool = True, prefix: str = "") -> Iterator[Field]:
    """Yield an object's plain fields and, if `nested`, those of the objects within it: "address city"."""
    for key, item in value.items():
        label = f"{prefix} {_label(key)}".strip()
        if isinstance(item, dict):
            yield from fields(item, prefix=label) if nested else ()
        elif _is_plain(item) and (text := _shown(item)):
            yield Field(label, Cell(text))


def _object(value: dict[str, Any], path: Path, table: Table, number: int, is_record: bool) -> Iterator[Block]:
    """A record takes in the objects within it. Another object, such as a settings file, only holds them."""
    own = list(fields(value, nested=is_record))
    if own:
        yield Heading(1, " > ".join(path))
        yield from rows(own, table, number)
    owner = _owner(value, own) if is_record else ()
    for keys, item in _others(value, is_record):
        yield from value_blocks(item, (*path, *owner, *keys))


def _owner(value: dict[str, Any], own: list[Field]) -> Path:
    """Name a record for what it holds. A field of one object within it does not own the others."""
    direct = list(fields(value, nested=False))
    candidates = [field for field in own if field.header == "metadata name"] or direct  # as in a manifest
    name = naming_field(candidates, or_first=True) or naming_field(own, or_first=False)
    return (name.cell.text,) if name else tuple(str(field)[:_LONGEST_OWNER] for field in direct[:1])


def _with_column_names(value: dict[str, Any]) -> dict[str, Any]:
    """Make records of rows that have their header beside them, as in {"columns": [...], "data": [[...]]}."""
    key = next((key for key in _COLUMN_KEYS if isinstance(value.get(key), list)), None)
    if key is None or not all(isinstance(name, str) for name in value[key]):
        return value
    names = value[key]
    tables = {
        other: [dict(zip(names, row, strict=True)) for row in item]
        for other, item in value.items()
        if item and isinstance(item, list) and len(set(names)) == len(names)
        if all(isinstance(row, list) and len(row) == len(names) for row in item)
    }
    return {other: item for other, item in (value | tables).items() if other != key} if tables else value


def _others(value: dict[str, Any], nested: bool) -> Iterator[tuple[Path, Any]]:
    """Yield what `fields` leaves, with the keys that lead to it."""
    for key, item in value.items():
        if nested and isinstance(item, dict):
            yield from (((_label(key), *keys), inner) for keys, inner in _others(item, nested))
        elif not _is_plain(item):
            yield (_label(key),), item


def _is_plain(value: Any) -> bool:
    return not any(isinstance(item, dict | list) for item in (value if isinstance(value, list) else [value]))


def _label(key: str) -> str:
    return _shown(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", key))


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_shown, value)))
    text = "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return tidy(text.encode(errors="replace").decode())  # JSON can spell half a surrogate pair
