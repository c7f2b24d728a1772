"""Finding the documents in the files and folders that a user names."""

import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.index.documents import Document
from hoptrail.index.markdown import read_markdown
from hoptrail.index.notes import read_text
from hoptrail.index.records import read_records

_NOTE_READERS = {".txt": read_text, ".md": read_markdown, ".markdown": read_markdown}
_FOUND_IN_FOLDERS = (*_NOTE_READERS, ".jsonl", ".jsonl.gz")

log = logging.getLogger(__name__)


def check_sources(sources: Sequence[Path]) -> None:
    """Fail on a mistyped name now, and not hours into a build."""
    for source in sources:
        if not source.exists():
            raise InputError(f"There is no file or folder at {source}.")


def read_documents(sources: Sequence[Path]) -> Iterator[Document]:
    for source in sources:
        if not (paths := list(_files(source))):
            raise InputError(f"{source} holds no .txt, .md or .jsonl file to index.")
        for path in paths:
            if read_note := _NOTE_READERS.get(path.suffix.lower()):
                place = path.relative_to(source) if source.is_dir() else path.name
                yield read_note(path, ascii(str(place)))
            else:
                yield from read_records(path)


def _files(source: Path) -> Iterator[Path]:
    if not source.is_dir():
        yield source
        return
    for folder, subfolders, names in os.walk(source, onerror=_refuse_folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # A link may lead out of what the user meant to index.
        for link in filter(Path.is_symlink, (Path(folder, name) for name in subfolders)):
            log.warning("Leaving out %s, a link to a folder. Name it as a source to index it.", link)
        for name in sorted(names):
            if name.lower().endswith(_FOUND_IN_FOLDERS) and not name.startswith((".", "~$")):
                yield Path(folder, name)


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"Cannot read {error.filename}: {error.strerror}.")
