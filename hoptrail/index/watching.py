"""Syncing an index whenever its sources change."""

import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hoptrail.core.errors import BusyIndexError, HoptrailError
from hoptrail.index.build import Builder
from hoptrail.index.folder import IndexFolder
from hoptrail.index.outcome import Outcome
from hoptrail.index.scanning import Layout, Scan, Stamp
from hoptrail.index.sources import check_sources
from hoptrail.index.upgrading import ledger_of

SECONDS_BETWEEN_LOOKS = 1.0

# A file that is still being written gets this many looks to come to rest. A log never does.
_MOST_WAITS = 10
_LOOKS_BETWEEN_TRIES = 30
# Looking at a large folder takes no more than this share of the time.
_BUSY_SHARE = 0.1

Look = tuple[str, dict[str, Stamp]]


def watch(
    builder: Builder,
    stop: threading.Event,
    moved_to: Sequence[Path] = (),
    seconds: float = SECONDS_BETWEEN_LOOKS,
) -> Iterator[Outcome | HoptrailError | OSError]:
    """Sync now and after every change, until `stop` is set.

    It yields the first outcome, each one that changed the index or ended an error, and each new error.
    It polls, because network disks and containers' mounts send no events.
    """
    check_sources(moved_to)
    folder = IndexFolder(builder.path)
    folder.pin_current()  # a mistyped name is not worth waiting for
    handled: Look | None = None
    latest: Look | None = None
    trouble: str | None = None
    is_first = True
    waits = idle = 0
    while not stop.is_set():
        began = time.monotonic()
        earlier, latest = latest, _look(folder, builder.within)
        pause = max(seconds, (time.monotonic() - began) / _BUSY_SHARE)
        if earlier and latest != earlier and waits < _MOST_WAITS:
            waits += 1
        elif latest != handled or (trouble and idle >= _LOOKS_BETWEEN_TRIES):
            handled, waits, idle = latest, 0, 0
            try:
                outcome = builder.sync(moved_to)
            except (HoptrailError, OSError) as error:
                handled = None if isinstance(error, BusyIndexError) else handled
                if str(error) != trouble:
                    trouble = str(error)
                    yield error
            else:
                if is_first or trouble or outcome.changes is not None:
                    yield outcome
                is_first, trouble, moved_to = False, None, ()
        else:
            idle += 1
        stop.wait(pause)


def _look(folder: IndexFolder, within: Path | None) -> Look:
    """Return the generation and the files' stamps. An error is left for the sync to report."""
    try:
        manifest, _pin = folder.pin_current()
        ledger = ledger_of(folder, manifest)
    except (HoptrailError, OSError):
        return "", {}
    scan = Scan(Layout(ledger.sources), within, ledger.files)
    for source in ledger.sources:
        if source.kind != "fixed":
            scan.add(source)
    return manifest.generation, scan.stamps
