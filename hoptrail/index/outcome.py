"""What a change of an index did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hoptrail.index.contents import Listing
from hoptrail.index.manifest import Manifest
from hoptrail.index.pieces import Problem


@dataclass(frozen=True)
class Outcome:
    """A new generation, and what its maker should be told."""

    manifest: Manifest
    skipped: Sequence[Problem] = ()
    other_kinds: Counter[str] = field(default_factory=Counter)
    kept: Listing = field(default_factory=Listing)
    """Documents that could not be read, and stay as they were."""
    gone: Listing = field(default_factory=Listing)
    """Documents that the generation before had, and this one has no version of."""
    back: Listing = field(default_factory=Listing)
    """Documents that had been removed, and that the sources brought back."""
    replaced: Listing = field(default_factory=Listing)
    resumed: int = 0
    reused_vectors: int = 0

    def notes(self) -> Iterator[str]:
        if self.skipped:
            yield f"Skipped {counted(len(self.skipped), 'item')} that could not be read."
        listings = {
            "Kept the earlier version of {}": self.kept,
            "Replaced {}": self.replaced,
            "Removed {}": self.gone,
            "Brought back {} that had been removed": self.back,
        }
        for verb, some in listings.items():
            if some.count:
                yield f"{verb.format(counted(some.count, 'document'))}: {some}."
        if self.other_kinds:
            kinds = ", ".join(f"{count:,} {suffix}" for suffix, count in self.other_kinds.most_common())
            yield f"Left out {counted(self.other_kinds.total(), 'file')} of other kinds: {kinds}."
        if self.resumed:
            yield f"Resumed an unfinished build, which had stored {counted(self.resumed, 'passage')}."
        if self.reused_vectors:
            yield f"Reused {counted(self.reused_vectors, 'vector')}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
