"""The BM25 engines. One only proposes passages: the terms, their statistics and the scoring are ours."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Protocol

from hoptrail.core.settings import Settings
from hoptrail.index import lucene
from hoptrail.index.bm25 import Analyzed, Bm25, Query, write_bm25
from hoptrail.index.cluster import CLUSTER_PART, Cluster
from hoptrail.index.folder import IndexFolder
from hoptrail.index.manifest import EngineName, Manifest, Part


class Engine(Protocol):
    def search(self, query: Query, limit: int) -> list[int]:
        """Passage numbers, best first. A term in a title counts twice."""
        ...

    def count(self) -> int:
        """The number of passages. It raises if the engine cannot answer."""
        ...


def check_ready(engine: EngineName, settings: Settings) -> None:
    """Fail now, and not after the sources have been read."""
    if engine is EngineName.PYSERINI:
        lucene.start_java()
    elif engine is not EngineName.TANTIVY:
        Cluster(settings).check()


def write(
    folder: IndexFolder,
    settings: Settings,
    first: int,
    engine: EngineName,
    passages: Iterable[Analyzed],
    base: Part | None,
) -> Part:
    """Index passages, numbered from `first`, after those of `base`."""
    if engine is EngineName.TANTIVY:
        return folder.write_part("bm25", partial(write_bm25, passages, first=first), base)
    if engine is EngineName.PYSERINI:
        return folder.write_part("lucene", partial(lucene.write_lucene, passages, first), base)
    cluster = Cluster(settings)
    part = base or folder.write_part(CLUSTER_PART, partial(cluster.create, folder.path))
    cluster.append(folder.place(part), passages, first)
    return part


def open_engine(folder: IndexFolder, manifest: Manifest, settings: Settings, bm25: Bm25) -> Engine:
    if manifest.engine_part is None:
        return bm25
    if manifest.engine is EngineName.PYSERINI:
        return lucene.Lucene(folder.place(manifest.engine_part))
    return Cluster(settings).open(folder.place(manifest.engine_part), manifest.stored)


def release(folder: IndexFolder, settings: Settings, part: Path) -> bool:
    """Give up whatever an unused part holds elsewhere. False keeps the part, for another try."""
    return not part.name.startswith(CLUSTER_PART) or Cluster(settings).drop(folder.path, part)
