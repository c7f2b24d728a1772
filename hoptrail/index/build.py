"""Making a new generation of an index: a build from nothing, an addition, a sync or a removal."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from hoptrail.core.errors import DamagedIndexError, InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap, no_progress, serial_map
from hoptrail.index import engines, generations
from hoptrail.index.contents import Contents, Listing
from hoptrail.index.documents import Document
from hoptrail.index.downloads import CORPORA, local
from hoptrail.index.embedding import affordable_embedder
from hoptrail.index.folder import IndexFolder
from hoptrail.index.ledger import Ledger
from hoptrail.index.manifest import EngineName, Manifest
from hoptrail.index.outcome import Outcome
from hoptrail.index.parts import PartWriter
from hoptrail.index.reading import Reading, withheld
from hoptrail.index.removals import removals_of
from hoptrail.index.scanning import Source, as_text, resolved, under
from hoptrail.index.sources import check_sources
from hoptrail.index.survey import Survey
from hoptrail.index.upgrading import ledger_of
from hoptrail.runtime.embedder import STATIC
from hoptrail.runtime.encoder import AUTO_CHOICE, lasting_choice, load_encoder, recorded_name

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Builder:
    """Until a change is done, or if it fails, the earlier generation serves."""

    path: Path
    settings: Settings
    dense: bool = True
    progress: Progress = no_progress
    run: TaskMap = serial_map
    engine: EngineName | None = None
    """None keeps the index's own."""
    skip_bad: bool = False
    within: Path | None = None
    """The only folder whose files may be read."""
    embedder: str | None = None
    """`static`, a sentence transformer, or `auto` for the best that a build can afford.

    None keeps the index's own choice, or else is `auto`.
    """

    def build(self, sources: Sequence[Path]) -> Outcome:
        """Replace the index's contents with what the sources hold, but for what was removed."""
        _check_names(sources)
        return self._rebuilt(sources, None)

    def build_from(self, documents: Iterable[Document]) -> Outcome:
        return self._rebuilt((), documents)

    def add(self, sources: Sequence[Path]) -> Outcome:
        """Add files and folders, each in place of any earlier version of it."""
        _check_names(sources)
        with self._changing() as (writer, base):
            writer.folder.check(base)
            engines.check_ready(base.engine, self.settings)
            given = self._given(sources)
            survey = Survey.for_add(ledger_of(writer.folder, base), given, writer.folder.path, self.within)
            reading = Reading(writer, self._strict(survey, given), base)
            if not reading.segments and not reading.outdated & survey.before.files.keys():
                raise _nothing_to_index(survey)
            return _applied(reading, base)

    def sync(self, moved_to: Sequence[Path] = ()) -> Outcome:
        """Bring the index into step with its sources. With no change, nothing is written or locked."""
        check_sources(moved_to)
        folder, given = IndexFolder(self.path), [Source.at(path) for path in moved_to]
        seen, _pin = folder.pin_current()
        survey = self._surveyed(folder, seen, given)
        if not survey.has_work:
            return _with_standing_notes(Outcome(seen), survey, survey.before, folder)
        del _pin  # so that the generation can be pruned
        with self._changing() as (writer, base):
            if base.generation != seen.generation:
                survey = self._surveyed(folder, base, given)
            engines.check_ready(base.engine, self.settings)
            reading = Reading(writer, survey, base)
            outcome = replace(_applied(reading, base), changes=survey.changes)
            return _with_standing_notes(outcome, survey, reading.ledger, folder)

    def remove(self, names: Sequence[str], every_match: bool = False) -> Outcome:
        """Remove documents, and keep them out of later builds and syncs."""
        with self._changing() as (writer, base):
            writer.folder.check(base)
            contents, ledger = Contents.of(writer.folder, base), ledger_of(writer.folder, base)
            places = {name: as_text(str(resolved(Path(name)))) for name in names if name.strip()}
            sources = {source.path for source in ledger.sources}
            doomed = contents.present & contents.store.from_files(
                files := under([*places.values()], contents.store.paths().values())
            )
            for name in names:
                if places.get(name) not in sources:  # a source can be given up even if nothing of it is left
                    doomed |= contents.named(name, every_match)
            if np.array_equal(doomed, contents.present):
                raise InputError(f"That would leave {self.path} empty; delete the folder instead.")
            removals = removals_of(contents, doomed, ledger, [*places.values()])
            ledger = ledger.after_removal(removals, [*places.values()])
            manifest = generations.successor(writer, base, ledger, doomed, files, may_compact=False)
            writer.folder.publish(manifest)
            return Outcome(manifest, gone=contents.listing(doomed))

    def rollback(self, generation: str | None = None) -> Manifest:
        """Serve the generation before this one again, or any other that is kept."""
        with self._changing() as (writer, base):
            others = {m.generation: m for m in writer.folder.generations() if m.generation != base.generation}
            if not (target := others.get(generation or base.previous or "")):
                wanted = f"other generation {generation}" if generation else "earlier generation"
                kept = f"; it keeps {', '.join(others)}" if others else ""
                raise InputError(f"{self.path} has no {wanted}{kept}.")
            writer.folder.check(target)
            writer.folder.point_at(target)
            return target

    def _rebuilt(self, sources: Sequence[Path], documents: Iterable[Document] | None) -> Outcome:
        if self.embedder is not None and not self.dense:
            raise InputError("An embedder makes vectors; give either --embedder or --no-dense.")
        with self._building() as (writer, serving):
            folder = writer.folder
            engine = self.engine or (serving.engine if serving else EngineName.TANTIVY)
            engines.check_ready(engine, self.settings)
            choice = self._chosen_embedder(serving)
            embedder = self._loaded_embedder(choice, is_rebuild=bool(serving)) if self.dense else None
            earlier, ledger = _salvaged(folder, serving)
            given = self._given(sources)
            survey = Survey.for_build(ledger, given, folder.path, self.within)
            reading = Reading(writer, self._strict(survey, given), earlier, documents)
            if not any(segment.count for segment in reading.fresh):
                raise _nothing_to_index(survey)
            previous = serving.generation if serving else None
            manifest = generations.first(writer, reading.segments, reading.ledger, engine, previous)
            manifest = manifest.model_copy(update={"chosen_embedder": choice})
            if self.dense:
                if serving is None:
                    folder.publish(manifest)
                    log.info("The index can be searched now. Its vectors follow.")
                embedder = embedder or affordable_embedder(folder, manifest, earlier)
                manifest = generations.with_vectors(writer, manifest, earlier, embedder)
            folder.publish(manifest)
            writer.journal.close(others_too=True)
            return reading.outcome(manifest, is_build=True)

    def _chosen_embedder(self, serving: Manifest | None) -> str | None:
        if self.embedder is None:
            return serving.chosen_embedder if serving else None
        return None if self.embedder == AUTO_CHOICE else lasting_choice(self.embedder)

    def _loaded_embedder(self, choice: str | None, is_rebuild: bool) -> str | None:
        """Return a choice's name in the index. A model that does not load fails before the long part."""
        name = recorded_name(choice) if choice else None
        if name or is_rebuild:  # a first build is of use even without vectors
            load_encoder(name or STATIC, self.settings)
        return name

    def _given(self, paths: Sequence[Path]) -> list[Source]:
        """Download any named corpus. So call it only once the index is known to be writable."""
        sources = []
        for path in paths:
            source = Source.at(place := local(path, self.settings, self.progress))
            corpus = {"kind": "fixed", "corpus": str(path)}
            sources.append(source if place == path else source.model_copy(update=corpus))
        return sources

    def _strict(self, survey: Survey, given: Sequence[Source]) -> Survey:
        """Have a problem in a file that the user named stop the change."""
        if not self.skip_bad:
            survey.intake.named = frozenset(source.path for source in given if source.kind != "folder")
        return survey

    def _surveyed(self, folder: IndexFolder, manifest: Manifest, given: Sequence[Source]) -> Survey:
        folder.check(manifest, quickly=True)
        survey = Survey.for_sync(ledger_of(folder, manifest), given, folder.path, self.within)
        survey.refuse_missing(self.path)
        return survey

    @contextmanager
    def _building(self) -> Iterator[tuple[PartWriter, Manifest | None]]:
        folder = IndexFolder(self.path)
        with folder.building(partial(engines.release, folder, self.settings)) as serving:
            yield PartWriter(folder, self.settings, self.progress, self.run), serving

    @contextmanager
    def _changing(self) -> Iterator[tuple[PartWriter, Manifest]]:
        IndexFolder(self.path).pin_current()  # only a build may make an index
        with self._building() as (writer, serving):
            if serving is None:
                raise DamagedIndexError(self.path, "its manifest cannot be read")
            yield writer, serving


def _check_names(sources: Sequence[Path]) -> None:
    check_sources([source for source in sources if str(source) not in CORPORA])


def _applied(reading: Reading, base: Manifest) -> Outcome:
    writer, new = reading.writer, reading.segments
    doomed = writer.folder.store(base.segments).from_files(reading.outdated)
    manifest = generations.successor(writer, base, reading.ledger, doomed, reading.outdated, new)
    writer.folder.publish(manifest)
    writer.journal.close(others_too=False)
    return reading.outcome(manifest, is_build=False)


def _with_standing_notes(outcome: Outcome, survey: Survey, ledger: Ledger, folder: IndexFolder) -> Outcome:
    """Tell again of the files that could not be read, though a sync does not try them each time."""
    skipped = list(dict.fromkeys([*outcome.skipped, *survey.scan.unlisted, *ledger.problems]))
    kept = Listing()
    if ledger.kept:
        contents = Contents.of(folder, outcome.manifest)
        kept = contents.listing(contents.store.from_files(ledger.kept))
    other_kinds = survey.scan.other_kinds
    return replace(outcome, skipped=skipped, kept=kept, withheld=withheld(survey), other_kinds=other_kinds)


def _nothing_to_index(survey: Survey) -> InputError:
    if (removed := withheld(survey)).count:
        return InputError(
            f"The sources hold only what was removed: {removed}. To bring one back, name its file to "
            "`hoptrail index add`."
        )
    cause = f" {survey.intake.problems[0]}" if survey.intake.problems else ""
    return InputError(f"The sources hold no text; there is nothing to index.{cause}")


def _salvaged(folder: IndexFolder, serving: Manifest | None) -> tuple[Manifest | None, Ledger]:
    """Return the earlier generation and its ledger, as far as they are whole."""
    if serving is None:
        return None, Ledger()
    is_whole = not any(folder.damage(serving.segment_parts))
    has_ledger = not any(folder.damage([serving.ledger])) if serving.ledger else is_whole
    if not is_whole:
        log.warning("The earlier index is damaged, so nothing of it can be kept or listed.")
    if not has_ledger:
        log.warning("The record of removed documents is damaged. Remove them again.")
    return serving if is_whole else None, ledger_of(folder, serving) if has_ledger else Ledger()
