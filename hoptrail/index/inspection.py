"""Describing an index, and checking all of it."""

from dataclasses import dataclass, replace
from pathlib import Path

from hoptrail.core.errors import DamagedIndexError
from hoptrail.core.settings import Settings
from hoptrail.index.contents import Contents
from hoptrail.index.corpus import Corpus
from hoptrail.index.folder import IndexFolder
from hoptrail.index.manifest import EngineName, Manifest
from hoptrail.index.survey import Changes, Survey
from hoptrail.index.upgrading import ledger_of


@dataclass(frozen=True)
class Description:
    generation: str
    format: int
    documents: int
    passages: int
    removed: int
    """Passages that are stored but never returned. A build or a compaction drops the deleted ones."""
    segments: int
    engine: EngineName
    embedder: str | None
    bytes: int
    sources: tuple[str, ...]
    previous: str | None
    generations: tuple[str, ...]
    stale: bool
    """Whether the sources hold anything else than what is served."""
    changes: Changes
    missing_sources: tuple[str, ...]


def describe(path: Path) -> Description:
    folder = IndexFolder(path)
    manifest, _pin = folder.pin_current()
    folder.check(manifest)
    contents, kept = Contents.of(folder, manifest), tuple(other.generation for other in folder.generations())
    survey = Survey.for_sync(ledger_of(folder, manifest), (), folder.path, None)
    changes = _unserved(survey)
    return Description(
        generation=manifest.generation,
        format=manifest.format,
        documents=contents.listing(contents.present).count,
        passages=manifest.passages,
        removed=len(manifest.removed),
        segments=len(manifest.segments),
        engine=manifest.engine,
        embedder=manifest.embedder,
        bytes=sum(file.size for part in manifest.parts for file in part.files.values()),
        sources=manifest.sources,
        previous=manifest.previous if manifest.previous in kept else None,
        generations=kept,
        stale=bool(changes or survey.missing),
        changes=changes,
        missing_sources=tuple(source.path for source in survey.missing),
    )


def _unserved(survey: Survey) -> Changes:
    """Count a file that could not be read as changed. Format 1 can only go by the files' times."""
    new, changed = survey.new, {*survey.changed, *(survey.before.kept & survey.scan.stamps.keys())}
    if made := survey.before.made:
        later = {path for path, stamp in survey.scan.stamps.items() if stamp.changed > made}
        new, changed = [path for path in new if path in later], changed & later
    return replace(survey, new=new, changed=list(changed)).changes


def verify(path: Path, settings: Settings) -> Manifest:
    """Every file against its checksum, and every engine against the number of passages."""
    folder = IndexFolder(path)
    manifest, _pin = folder.pin_current()
    if damage := list(folder.damage(manifest.parts)):
        raise DamagedIndexError(path, "; ".join(damage))
    corpus = Corpus.load(folder, manifest, settings)
    held = {"tantivy": corpus.bm25.count(), str(manifest.engine): corpus.engine.count()}
    for name, count in (held | ({"FAISS": corpus.vectors.count()} if corpus.vectors else {})).items():
        if count != manifest.stored:
            raise DamagedIndexError(path, f"{name} holds {count:,} of its {manifest.stored:,} passages")
    return manifest
