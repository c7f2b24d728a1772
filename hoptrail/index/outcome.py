"""What a change of an index did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hoptrail.index.contents import Listing
from hoptrail.index.manifest import Manifest
from hoptrail.index.omissions import Omission, counted, omission_notes
from hoptrail.index.pieces import Problem
from hoptrail.index.survey import Changes


@dataclass(frozen=True)
class Outcome:
    """A new generation, and what its maker should be told."""

    manifest: Manifest
    skipped: Sequence[Problem] = ()
    omissions: Sequence[Omission] = ()
    other_kinds: Counter[str] = field(default_factory=Counter)
    kept: Listing = field(default_factory=Listing)
    """Documents that could not be read, and stay as they were."""
    gone: Listing = field(default_factory=Listing)
    """Documents that the generation before had, and this one has no version of."""
    back: Listing = field(default_factory=Listing)
    """Documents that had been removed, and that the user has added again."""
    withheld: Listing = field(default_factory=Listing)
    """Documents that the sources hold, and that stay removed."""
    changes: Changes | None = None
    """What a sync found, or None if it had nothing to do."""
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
        if self.withheld.count:
            yield (
                f"Left out {counted(self.withheld.count, 'document')} that had been removed: "
                f"{self.withheld}. To bring one back, name its file to `hoptrail index add`."
            )
        yield from omission_notes(self.omissions, self.other_kinds)
        if self.resumed:
            yield f"Resumed an unfinished build, which had stored {counted(self.resumed, 'passage')}."
        if self.reused_vectors:
            yield f"Reused {counted(self.reused_vectors, 'vector')}."
