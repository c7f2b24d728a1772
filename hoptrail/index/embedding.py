"""A build's vectors: which model makes them, and making only those that are not on disk already."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, compress, islice

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, TaskMap
from hoptrail.index import segments
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import Hashes, hashed, hashes
from hoptrail.index.journal import Entry, Journal
from hoptrail.index.manifest import Manifest, Part, Segment
from hoptrail.index.vectors import KnownVectors, vector_files
from hoptrail.runtime.embedder import STATIC, Vectors
from hoptrail.runtime.encoder import DEFAULT_TRANSFORMER, is_transformer

# Ten minutes on two cores, each of which embeds 95 paragraphs of 500 bytes a second.
AFFORDABLE_BYTES = 600 * 2 * 95 * 500
# The default transformer reads no more of a passage than about this, and even the shortest takes some time.
_MOST_BYTES_READ, _LEAST_BYTES_CHARGED = 1200, 50
_SAMPLED_PASSAGES = 4000
# A few seconds of a transformer's work, which is all that a kill loses of each worker's.
TEXTS_PER_TASK = 256


def reusable(earlier: Manifest | None, embedder: str) -> list[Part]:
    """List the vectors that an earlier generation has from the same model."""
    if earlier is None or earlier.embedder != embedder:
        return []
    return [segment.vectors for segment in earlier.segments if segment.vectors]


def affordable_embedder(folder: IndexFolder, lexical: Manifest, earlier: Manifest | None) -> str:
    """Choose by the amount of text that has no vector yet, and not by a clock, so all machines agree."""
    store = folder.store(lexical.segments)
    numbers = np.linspace(0, len(store) - 1, min(len(store), _SAMPLED_PASSAGES)).round().astype(int)
    texts = [store[number].titled_text for number in numbers.tolist()]
    known = KnownVectors([folder.place(part) for part in reusable(earlier, DEFAULT_TRANSFORMER)])
    sizes = np.clip([len(text.encode()) for text in texts], _LEAST_BYTES_CHARGED, _MOST_BYTES_READ)
    estimate = sizes[~known.holds(hashes(texts))].sum() * len(store) / len(texts)
    return DEFAULT_TRANSFORMER if estimate <= AFFORDABLE_BYTES else STATIC


@dataclass(frozen=True)
class _Plan:
    """What a segment needs: the hash of each of its texts, and those of each task's."""

    keys: Hashes
    tasks: list[Hashes]


@dataclass
class Embedding:
    """One pass over some segments. What it finishes goes into the journal, for a pass that follows a kill."""

    journal: Journal
    embedder: str
    earlier: Sequence[Part]
    progress: Progress
    reused: int = field(default=0, init=False)

    def segments(self, new: Sequence[Segment], settings: Settings, run: TaskMap) -> tuple[Segment, ...]:
        """Return the segments, each with its vectors."""
        plans = deque[_Plan]()
        results = run(partial(segments.embed, self.embedder, settings), self._tasks(new, plans))
        written: list[Segment] = []
        done, total = 0, sum(segment.count for segment in new)
        report = partial(self.progress, "Embedding passages")
        if total:
            report(0, total)
        for segment, first in zip(new, results, strict=False):
            plan, blocks = plans.popleft(), []
            done += segment.count - sum(map(len, plan.tasks))
            for keys, block in zip(
                plan.tasks, chain([first], islice(results, len(plan.tasks) - 1)), strict=True
            ):
                if block is not None:
                    blocks.append(block)
                    if len(plan.tasks) > 1:
                        self._record(f"{self._key(segment)}-{hashed(keys.tobytes().hex()):x}", keys, block)
                done += len(keys)
                report(done, total)
            written.append(segment.model_copy(update={"vectors": self._whole(segment, plan, blocks)}))
        return tuple(written)

    def _tasks(self, new: Sequence[Segment], plans: deque[_Plan]) -> Iterator[list[str]]:
        """Every segment gets a task, if only an empty one, so that reading never runs far ahead."""
        for segment, stored in zip(new, self.journal.folder.store(new).segments, strict=True):
            is_finished = self._key(segment) in self._journaled
            texts = [] if is_finished else [passage.titled_text for passage in stored.packed()]
            keys = hashes(texts)
            is_fresh = ~self._known.holds(keys)
            fresh, fresh_keys = list(compress(texts, is_fresh)), keys[is_fresh]
            size = TEXTS_PER_TASK if is_transformer(self.embedder) else len(fresh) + 1
            cuts = [slice(start, start + size) for start in range(0, max(1, len(fresh)), size)]
            plans.append(_Plan(keys, [fresh_keys[cut] for cut in cuts]))
            yield from (fresh[cut] for cut in cuts)

    def _whole(self, segment: Segment, plan: _Plan, blocks: Sequence[Vectors]) -> Part | None:
        key = self._key(segment)
        self.journal.claim(key)
        if key in self._journaled:
            return self._journaled[key].part
        if not segment.count:
            return None
        self.reused += segment.count - sum(map(len, blocks))
        vectors = self._known.merged(plan.keys, np.concatenate(blocks) if blocks else None)
        part = self._record(key, plan.keys, vectors)
        self.journal.forget(f"{key}-")
        return part

    def _record(self, key: str, keys: Hashes, vectors: Vectors) -> Part:
        part = self.journal.folder.write_files("vectors", vector_files(keys, vectors))
        return self.journal.record(key, Entry(part=part, count=len(keys))).part

    def _key(self, segment: Segment) -> str:
        return self._prefix + segment.passages.name

    @cached_property
    def _prefix(self) -> str:
        return f"vectors-{hashed(self.embedder):x}-"

    @cached_property
    def _journaled(self) -> dict[str, Entry]:
        return self.journal.starting(self._prefix)

    @cached_property
    def _known(self) -> KnownVectors:
        parts = [*self.earlier, *(entry.part for entry in self._journaled.values())]
        return KnownVectors([self.journal.folder.place(part) for part in parts])
