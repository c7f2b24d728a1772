"""JSON, YAML and TOML files."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.formats.blocks import LeftOut
from hoptrail.index.formats.decoding import decoded
from hoptrail.index.formats.file import File
from hoptrail.index.formats.objects import value_blocks
from hoptrail.index.formats.records import Record, read_record
from hoptrail.index.formats.sections import file_document

_DEEPEST, _MOST_VALUES = 100, 5_000_000
_COMMENT = re.compile(r"^[ \t]*#.*(?:\n[ \t]*#.*)*|[ \t]# ", re.MULTILINE)


def read_json(data: bytes, file: File) -> list[Document]:
    try:
        value = json.loads(decoded(data), parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: {error.msg}") from None
    items = value if isinstance(value, list) else [value]
    if not all(
        isinstance(item, dict) and "text" in item and item.keys() <= Record.known_keys() for item in items
    ):
        return [file_document(file, value_blocks(value), file.title)]
    # JSON can spell half a surrogate pair.
    lines = (json.dumps(item, ensure_ascii=False).encode(errors="replace") for item in items)
    return [read_record(line, file) for line in lines]


def read_yaml(data: bytes, file: File) -> list[Document]:
    """Read every value as it is typed, so that the country NO is not "false" and version 1.10 not 1.1."""
    import yaml

    text = decoded(data)
    try:
        _check_size(yaml.parse(text, yaml.CBaseLoader))
        documents = [_merged(document) for document in yaml.load_all(text, yaml.CBaseLoader)]
    except yaml.MarkedYAMLError as error:
        place = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{place}{error.problem}") from None
    return [_commented(documents[0] if len(documents) == 1 else documents, text, file)]


def read_toml(data: bytes, file: File) -> list[Document]:
    text = decoded(data)
    try:
        return [_commented(tomllib.loads(text, parse_float=str), text, file)]
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None


def _commented(value: Any, text: str, file: File) -> Document:
    """A comment is often a setting that was switched off, so comments are only counted."""
    return file_document(
        file, [*value_blocks(value), LeftOut("comment", len(_COMMENT.findall(text)))], file.title
    )


def _check_size(events: Iterator[Any]) -> None:
    """Refuse nesting that would overflow the parser's stack, and aliases that multiply without end."""
    import yaml

    total, sizes, opened = 0, dict[str | None, int](), list[tuple[str | None, int]]()
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 20
        total += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent | yaml.ScalarEvent) else 1
        if len(opened) > _DEEPEST or total > _MOST_VALUES:
            raise InputError(f"it nests more than {_DEEPEST} deep, or has more than {_MOST_VALUES:,} values")


def _merged(value: Any) -> Any:
    """Apply YAML's `<<` keys, under which an object's own fields win."""
    if isinstance(value, list):
        return [_merged(item) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: _merged(item) for key, item in value.items()}
    bases = own.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        own |= {key: item for key, item in base.items() if key not in own} if isinstance(base, dict) else {}
    return own
