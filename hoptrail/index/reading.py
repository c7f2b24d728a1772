"""Reading the files that a survey chose, and working out what the next ledger and the user should know."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hoptrail.index import removals
from hoptrail.index.compaction import Copier
from hoptrail.index.contents import Contents, Listing, Mask
from hoptrail.index.documents import Document
from hoptrail.index.hashing import hashes
from hoptrail.index.ledger import Ledger
from hoptrail.index.manifest import Manifest, Segment
from hoptrail.index.origins import Field
from hoptrail.index.outcome import Outcome
from hoptrail.index.parts import PartWriter
from hoptrail.index.pieces import Problem
from hoptrail.index.scanning import Scan
from hoptrail.index.survey import Survey, installed_packages

_REMEMBERED_PROBLEMS = 20


@dataclass
class Reading:
    writer: PartWriter
    survey: Survey
    base: Manifest | None
    """The generation before, if its passages can be read."""
    documents: Iterable[Document] | None = None
    """To be stored in place of any file."""

    @cached_property
    def fresh(self) -> tuple[Segment, ...]:
        """The segments of what could be read."""
        survey, intake = self.survey, self.survey.intake
        pieces = intake.pieces(path for path in survey.to_read if path not in survey.left_out)
        items = pieces if self.documents is None else self.documents
        return self.writer.parsed(items, intake, removals.marks_by_file(survey.removals))

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """The fresh segments, and then the earlier versions of the files that could not be read."""
        if not self.base or not self._kept:
            return self.fresh
        copier = Copier(self.writer.folder, renamed=self._kept)
        return *self.fresh, *copier.extracted(self.base.segments, self._earlier_passages(self._kept))

    @cached_property
    def outdated(self) -> set[str]:
        """The paths, earlier and present, of the files whose stored passages give way."""
        paths = {*self.survey.to_read, *self.survey.gone}
        return paths | {self.survey.earlier[path] for path in paths if path in self.survey.earlier}

    @cached_property
    def ledger(self) -> Ledger:
        survey, before, intake = self.survey, self.survey.before, self.survey.intake
        kept, read = frozenset(self._kept.values()), set(survey.to_read)
        files = {path: state for path, state in before.files.items() if path not in self.outdated}
        fixed = {source.path for source in survey.sources if source.kind == "fixed"}
        for path in read.difference(fixed) & survey.left_out:
            intake.digest(path)
        files |= {p: (*intake.stamps[p], digest) for p, digest in intake.digests.items() if p not in fixed}
        problems = [p for p in before.problems if p.file.absolute not in self.outdated]
        problems += _first_of_each(p for p in intake.problems if p.file.absolute in files)
        incomplete = {problem.file.absolute for problem in intake.problems if not problem.place}
        incomplete |= {omission.file.absolute for omission in intake.omissions if "page" in omission.kind}
        untried = before.incomplete - self.outdated
        ledger = Ledger.model_construct(
            sources=survey.sources,
            files=files,
            problems=tuple(problems),
            kept=before.kept - self.outdated | kept,
            incomplete=untried | incomplete.intersection(files),
            packages=before.packages if untried else installed_packages(),
            made=before.made if any(state[2] == 0 for state in files.values()) and before.made else None,
        )
        standing = (removals.refreshed(r, ledger) if r.path in read else r for r in survey.removals)
        return ledger.model_copy(update={"removals": tuple(standing)})

    def outcome(self, manifest: Manifest, is_build: bool) -> Outcome:
        survey, intake = self.survey, self.survey.intake
        outcome = Outcome(
            manifest,
            intake.problems,
            intake.omissions,
            survey.scan.other_kinds,
            back=removals.listing(survey.undone),
            withheld=withheld(survey),
            resumed=self.writer.resumed,
            reused_vectors=self.writer.reused_vectors,
        )
        if not self.base:
            return outcome
        before, fresh = self._before, self.writer.folder.store(self.fresh)
        kept = self._earlier_passages(self._kept)
        dropped = (before.present if is_build else self._earlier_passages(self.outdated)) & ~kept
        replaced = before.superseded_by(fresh) | self._earlier_passages(self._successors)
        return replace(
            outcome,
            kept=before.listing(kept),
            gone=before.listing(dropped & ~replaced & before.absent_from(fresh)),
            replaced=Listing() if is_build else before.listing(dropped & replaced),
        )

    @cached_property
    def _before(self) -> Contents:
        assert self.base
        return Contents.of(self.writer.folder, self.base)

    def _earlier_passages(self, paths: Iterable[str]) -> Mask:
        return self._before.present & self._before.store.from_files(paths)

    @cached_property
    def _successors(self) -> dict[str, str]:
        """The present path of each file that was moved or renamed, by its earlier one."""
        survey = self.survey
        arrived = {survey.intake.digests.get(path): path for path in survey.new}
        successors = {survey.earlier[p]: p for p in survey.to_read if survey.earlier.get(p, p) != p}
        for earlier in (survey.earlier[path] for path in survey.gone):
            if (digest := survey.before.digest(earlier)) and digest in arrived:
                successors[earlier] = arrived[digest]
        return successors

    @cached_property
    def _kept(self) -> dict[str, str]:
        """The present path of each unreadable file that has an earlier version, by its earlier path."""
        fresh, scan = self.writer.folder.store(self.fresh), self.survey.scan
        unreadable = {p.file.absolute for p in self.survey.intake.problems if p.is_unreadable}
        if not self.base or not unreadable:
            return {}
        unreadable = {p for p in unreadable - {*fresh.paths().values()} if _is_there(p, scan)}
        earlier = {now: then for then, now in self._successors.items()}
        paths = {earlier.get(path, path): path for path in unreadable}
        stored = np.isin(hashes(paths), self._before.store.origins(Field.FILE)[self._before.present])
        return {then: now for (then, now), is_stored in zip(paths.items(), stored, strict=True) if is_stored}


def withheld(survey: Survey) -> Listing:
    return removals.listing([r for r in survey.removals if r.path in survey.scan.stamps or not r.path])


def _is_there(path: str, scan: Scan) -> bool:
    """A link to a deleted file is not unreadable: it is gone."""
    location = scan.location(path)
    try:
        location.stat()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return not scan.is_forbidden(location)


def _first_of_each(problems: Iterable[Problem]) -> list[Problem]:
    seen, first = Counter[str](), []
    for problem in problems:
        seen[problem.file.absolute] += 1
        if seen[problem.file.absolute] <= _REMEMBERED_PROBLEMS:
            first.append(problem)
    return first
