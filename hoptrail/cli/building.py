"""`index build` and `models fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import done, showing_progress
from hoptrail.cli.options import OwnReader, PresetChoice, Workers
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.index.build import Builder
from hoptrail.reader.loading import load_answerer, load_extractive
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.embedder import load_embedder


def build(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="JSON lines files, and folders of .txt and .md files."),
    ],
    index: Annotated[
        Path, typer.Option(metavar="DIR", help="A new or empty folder, or an index to replace.")
    ],
    dense: Annotated[bool, typer.Option(help="Add vectors for dense search.")] = True,
    workers: Workers = 1,
) -> None:
    """Index documents. An earlier index in the same folder serves until this one is complete."""
    with showing_progress() as progress:
        manifest = Builder(index, Settings.load(), dense, progress, task_map(workers)).build(sources)
    count = f"{manifest.passages:,} passage{'' if manifest.passages == 1 else 's'}"
    done(f"Indexed {count} in {index} (generation {manifest.generation}).")


def fetch(preset: PresetChoice = None, reader: OwnReader = None) -> None:
    """Download and convert the models now, so that answering needs no network."""
    settings = Settings.load(preset=preset, reader_model=reader)
    load_embedder(settings)
    load_cross_encoder(settings)
    load_extractive(settings)
    load_answerer(settings)
    done(f"The models for {reader or f'the {settings.preset} preset'} are ready, in {settings.cache_dir}.")
