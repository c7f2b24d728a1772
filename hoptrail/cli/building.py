"""The `index` commands."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from hoptrail.cli.console import done, print_json, say, showing_progress
from hoptrail.cli.options import Embedder, Json, Ray, spread
from hoptrail.core.settings import Settings
from hoptrail.index.build import Builder
from hoptrail.index.downloads import CORPORA
from hoptrail.index.inspection import Description, describe, verify
from hoptrail.index.manifest import EngineName
from hoptrail.index.omissions import counted
from hoptrail.index.outcome import Outcome
from hoptrail.index.watching import watch
from hoptrail.runtime.threads import model_threads

Sources = Annotated[
    list[Path], typer.Argument(metavar="SOURCE...", help=f"Files, folders, or one of {', '.join(CORPORA)}.")
]
Index = Annotated[Path, typer.Option(metavar="DIR", help="The index.")]
SkipBad = Annotated[
    bool, typer.Option("--skip-bad", help="List what cannot be read in a named file, and go on.")
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Processes to share the work. Default: the cores, up to 8."),
]


def build(
    sources: Sources,
    index: Annotated[
        Path, typer.Option(metavar="DIR", help="A new or empty folder, or an index to replace.")
    ],
    dense: Annotated[bool, typer.Option(help="Add vectors for dense search.")] = True,
    embedder: Embedder = None,
    engine: Annotated[
        EngineName | None, typer.Option(help="For BM25. Default: the index's own, or tantivy.")
    ] = None,
    skip_bad: SkipBad = False,
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Index documents. An earlier index serves until this one is complete, and a killed build resumes."""
    options = {"dense": dense, "embedder": embedder, "engine": engine, "skip_bad": skip_bad}
    with _builder(index, workers, ray, **options) as builder:
        outcome = builder.build(sources)
    _report(outcome, f"Indexed {counted(outcome.manifest.passages, 'passage')} in {index}")


def sync(
    index: Index,
    moved_to: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SOURCE]...", help="Where sources that have moved are now."),
    ] = None,
    watching: Annotated[bool, typer.Option("--watch", help="Go on syncing until interrupted.")] = False,
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Add, replace and remove whatever has changed in the index's sources."""
    if watching:
        _watch(index, moved_to or [], workers, ray)
        return
    with _builder(index, workers, ray) as builder:
        outcome = builder.sync(moved_to or [])
    _report_sync(outcome, index)


def _watch(index: Path, moved_to: list[Path], workers: int | None, ray: str | None) -> None:
    settings = Settings.load()
    builder = Builder(index, settings, run=spread(workers or model_threads(settings), ray))
    # Being stopped is how a watch ends, and a sync that is cut short changes nothing.
    with suppress(KeyboardInterrupt, SystemExit):
        events = watch(builder, threading.Event(), moved_to)
        say(f"Watching the sources of {index}. Press Ctrl-C to stop.")
        for event in events:
            if isinstance(event, Outcome):
                _report_sync(event, index)
            else:
                say(f"Error: {event} Still watching.", style="red")


def _report_sync(outcome: Outcome, index: Path) -> None:
    found = "Nothing has changed" if outcome.changes is None else f"Synced the files: {outcome.changes}"
    _report(outcome, f"{found}. {index} has {counted(outcome.manifest.passages, 'passage')}")


def add(
    sources: Sources, index: Index, skip_bad: SkipBad = False, workers: Workers = None, ray: Ray = None
) -> None:
    """Add files and folders, each in place of any earlier version of it."""
    with _builder(index, workers, ray, skip_bad=skip_bad) as builder:
        outcome = builder.add(sources)
    _report(outcome, f"Added them. {index} has {counted(outcome.manifest.passages, 'passage')}")


def remove(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME...", help="A file or folder, or a document's id, source, title or passage_id."
        ),
    ],
    index: Index,
    every_match: Annotated[
        bool, typer.Option("--all", help="Remove every document that shares a name.")
    ] = False,
) -> None:
    """Remove documents, and keep them out of later builds and syncs."""
    outcome = Builder(index, Settings.load()).remove(names, every_match)
    _report(outcome, f"{index} has {counted(outcome.manifest.passages, 'passage')}")


def rollback(
    index: Index,
    to: Annotated[str | None, typer.Option(metavar="GENERATION", help="One that `index info` lists.")] = None,
) -> None:
    """Serve the generation before this one again."""
    manifest = Builder(index, Settings.load()).rollback(to)
    done(f"{index} has {counted(manifest.passages, 'passage')} again (generation {manifest.generation}).")


def info(index: Index, json: Json = False) -> None:
    """Describe an index, and say whether it is in step with its sources."""
    description = describe(index)
    fields = asdict(description)
    if json:
        print_json(fields, indent=2)
        return
    del fields["changes"], fields["missing_sources"]
    for name, value in (fields | {"stale": _staleness(description)}).items():
        done(f"{name:12}{_as_text(value) or 'none'}")


def _as_text(value: Any) -> Any:
    if isinstance(value, int):
        return f"{value:,}"
    return ", ".join(value) if isinstance(value, tuple) else value


def _staleness(description: Description) -> str:
    if description.missing_sources:
        return f"yes: missing or empty source {', '.join(description.missing_sources)}"
    return (
        f"yes: {description.changes} among the files. Run `hoptrail index sync`."
        if description.stale
        else "no"
    )


def verify_index(index: Index) -> None:
    """Check every file against its checksum, and that the engines hold every passage."""
    manifest = verify(index, Settings.load())
    done(f"{index} is whole: {counted(manifest.passages, 'passage')} (generation {manifest.generation}).")


@contextmanager
def _builder(index: Path, workers: int | None, ray: str | None, **options: Any) -> Iterator[Builder]:
    settings = Settings.load()
    with showing_progress() as progress:
        yield Builder(
            index, settings, progress=progress, run=spread(workers or model_threads(settings), ray), **options
        )


def _report(outcome: Outcome, result: str) -> None:
    for problem in outcome.skipped:
        say(f"Skipped {problem}", style="yellow")
    for line in (*outcome.notes(), f"{result} (generation {outcome.manifest.generation})."):
        done(line)
