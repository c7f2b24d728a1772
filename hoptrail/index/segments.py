"""The tasks of a build. Each takes plain data and gives plain data, so it can run anywhere, and twice."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from hoptrail.core.passage import Passage
from hoptrail.core.settings import Settings
from hoptrail.index.bm25 import Analyzed, analyzed
from hoptrail.index.documents import Document, Redirect
from hoptrail.index.hashing import hashes
from hoptrail.index.ledger import Marks
from hoptrail.index.omissions import Omission, omissions_of, summed
from hoptrail.index.origins import Origins, mark
from hoptrail.index.pieces import Piece, Problem
from hoptrail.index.store import Packed, segment_files
from hoptrail.index.titles import redirect_entries
from hoptrail.runtime.devices import Device
from hoptrail.runtime.embedder import Vectors
from hoptrail.runtime.encoder import load_encoder

# About 40,000 encyclopedia paragraphs. A task holds one segment in memory.
SEGMENT_BYTES = 20_000_000

Batch = Sequence[Piece | Document]


@dataclass(frozen=True)
class Parsed:
    count: int
    files: dict[str, bytes]
    """Empty if there is nothing to store."""
    problems: list[Problem]
    omissions: list[Omission]


def batches(items: Iterable[Piece | Document]) -> Iterator[Batch]:
    batch: list[Piece | Document] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size if isinstance(item, Document) else sum(map(len, item.chunks))
        if size >= SEGMENT_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def fingerprint(batch: Batch, removed: Mapping[str, Marks]) -> str:
    """The same for batches that give the same segment."""
    digest = hashlib.sha256()
    for item in batch:
        if isinstance(item, Document):
            digest.update(repr((item, removed.get(""))).encode())
        else:
            digest.update(
                repr((item.file, [*map(len, item.chunks)], removed.get(item.file.absolute))).encode()
            )
            digest.update(b"".join(item.chunks))
    return digest.hexdigest()


def parse(removed: Mapping[str, Marks], batch: Batch) -> Parsed:
    """Make a segment of a batch, without the documents that were removed from each file."""
    passages: list[Passage] = []
    marks, redirects, redirect_files, problems, omissions = [], [], [], [], []
    for item in batch:
        file, contents = (None, [item]) if isinstance(item, Document) else (item.file, item.contents())
        path = file.absolute if file else ""
        unwanted = removed.get(path)
        for found in contents:
            if isinstance(found, Problem):
                problems.append(found)
            elif isinstance(found, Redirect):
                redirects.append(found)
                redirect_files.append(path)
            else:
                cut = list(found.passages())
                if unwanted and cut and unwanted.match(found, cut[0].text):
                    continue
                if file and found.left_out:
                    omissions += omissions_of(found, file)
                if cut:
                    passages += cut
                    marks += [mark(found, file, cut[0])] * len(cut)
    files = {}
    if passages or redirects:
        rows = np.vstack([redirect_entries(redirects), hashes(redirect_files)])
        files = segment_files(passages, Origins.of(marks), rows)
    return Parsed(len(passages), files, problems, summed(omissions))


def analyze(segment: Packed) -> list[Analyzed]:
    return list(map(analyzed, segment))


def embed(embedder: str, settings: Settings, texts: Sequence[str]) -> Vectors | None:
    if not texts:
        return None
    return load_encoder(embedder, settings).embed_many(texts, Device.of(settings)).astype("<f2")
