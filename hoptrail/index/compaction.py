"""Copying stored passages into new segments, so that changes do not pile up. No source is read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hoptrail.index.contents import Mask
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import Hashes
from hoptrail.index.manifest import Part, Segment
from hoptrail.index.origins import Origins
from hoptrail.index.store import stored_files
from hoptrail.index.vectors import read_keys, read_vectors, vector_files

# Deleted passages count in BM25's statistics, so a change drops them once they are this share of all.
MOST_DELETED = 0.1

_FULL_SEGMENT, _SMALL_SEGMENT, _MOST_SMALL_SEGMENTS = 40_000, 5_000, 8

Selection = tuple[Segment, Mask]


@dataclass(frozen=True)
class Copier:
    folder: IndexFolder
    dropped_files: Hashes = field(default_factory=lambda: np.empty(0, "<u8"))
    """The files whose redirects are left behind."""
    renamed: Mapping[str, str] = field(default_factory=dict)

    def drops_redirects(self, segments: Sequence[Segment]) -> bool:
        stored = self.folder.store(segments).segments
        return any(np.isin(segment.redirects()[2], self.dropped_files).any() for segment in stored)

    def compacted(self, segments: Sequence[Segment], wanted: Mask) -> tuple[Segment, ...]:
        """Keep only some passages, in order. A segment that loses nothing, and is not joined, is shared."""
        compacted = []
        for group in _groups(segments, wanted):
            (first, kept), *others = group
            is_intact = not others and kept.all() and not self.drops_redirects([first])
            compacted += [first] if is_intact else self._copied(group, redirects=True)
        return tuple(compacted)

    def extracted(self, segments: Sequence[Segment], wanted: Mask) -> tuple[Segment, ...]:
        """Copy some passages, without any redirect."""
        groups = ([(s, kept) for s, kept in group if kept.any()] for group in _groups(segments, wanted))
        return tuple(segment for group in groups if group for segment in self._copied(group, redirects=False))

    def joined(self, segments: Sequence[Segment]) -> tuple[Segment, ...]:
        """Join the small segments at the end, if there are many. Every passage keeps its number."""
        first = len(segments)
        while first and segments[first - 1].count < _SMALL_SEGMENT:
            first -= 1
        small = segments[first:]
        if len(small) <= _MOST_SMALL_SEGMENTS:
            return tuple(segments)
        return *segments[:first], *self.compacted(small, np.ones(sum(s.count for s in small), dtype=bool))

    def _copied(self, group: Sequence[Selection], redirects: bool) -> list[Segment]:
        self.folder.check_parts(part for s, _ in group for part in (s.passages, s.vectors) if part)
        records: list[bytes] = []
        ids, titles, origins, names = [], [], [], []
        for stored, (_, kept) in zip(self.folder.store([s for s, _ in group]).segments, group, strict=True):
            keys, places = stored.title_entries()
            numbers = (len(records) + kept.cumsum() - 1).astype("<u8")
            titles.append(np.array([keys, numbers[places]])[:, kept[places]])
            records += map(stored.packed().record, np.flatnonzero(kept).tolist())
            ids.append(stored.ids()[kept])
            whole, rows = stored.origins(), stored.redirects()
            origins.append(Origins(whole.files, whole.rows[:, kept]))
            names.append(rows[:, redirects & ~np.isin(rows[2], self.dropped_files)])
        if not records and not any(rows.size for rows in names):
            return []
        joined = Origins.joined(origins, self.renamed)
        files = stored_files(records, np.concatenate(ids), np.hstack(titles), joined, np.hstack(names))
        passages = self.folder.write_files("passages", files)
        return [Segment(count=len(records), passages=passages, vectors=self._vectors(group))]

    def _vectors(self, group: Sequence[Selection]) -> Part | None:
        parts = [(self.folder.place(s.vectors), kept) for s, kept in group if s.vectors and kept.any()]
        if not parts:
            return None
        keys = np.concatenate([read_keys(folder)[kept] for folder, kept in parts])
        vectors = np.concatenate([read_vectors(folder)[kept] for folder, kept in parts])
        return self.folder.write_files("vectors", vector_files(keys, vectors))


def _groups(segments: Sequence[Segment], wanted: Mask) -> Iterator[list[Selection]]:
    """Group neighbouring segments while their wanted passages fit in one."""
    group: list[Selection] = []
    start = size = 0
    for segment in segments:
        kept = wanted[start : start + segment.count]
        start += segment.count
        if group and size + kept.sum() > _FULL_SEGMENT:
            yield group
            group, size = [], 0
        group.append((segment, kept))
        size += int(kept.sum())
    if group:
        yield group
