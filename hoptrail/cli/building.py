"""`index build`, `models fetch` and `train`."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import out, plain, showing_progress
from hoptrail.cli.options import PresetChoice, Workers
from hoptrail.core.settings import SCOUT, Settings
from hoptrail.core.tasks import task_map
from hoptrail.index.build import Builder
from hoptrail.runtime.cross_encoder import CROSS_ENCODER
from hoptrail.runtime.embedder import TEACHER
from hoptrail.runtime.models import Form, converted
from hoptrail.train.fit import Training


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
    _done(f"Indexed {count} in {index} (generation {manifest.generation}).")


def fetch(preset: PresetChoice = None) -> None:
    """Download and convert the models now, so that answering needs no network."""
    settings = Settings.load(preset=preset)
    needed: list[tuple[str, Form]] = [
        (TEACHER, "static"),
        (CROSS_ENCODER, "cross-encoder"),
        (SCOUT, "generator"),
    ]
    for name, form in dict.fromkeys([*needed, (settings.reader_name, "generator")]):
        _done(f"{name}: {converted(name, form, settings)}")


def train(
    benchmarks: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Training splits of HotpotQA, 2Wiki, MuSiQue or SQuAD."),
    ],
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the weights.")],
    haystack: Annotated[
        list[Path] | None, typer.Option(metavar="SOURCE", help="More passages to search among. Repeatable.")
    ] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Searches to learn from, for each file.")] = 2200,
    seed: Annotated[
        int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same weights.")
    ] = 0,
    workers: Workers = 1,
) -> None:
    """Fit every weight that Hoptrail ships."""
    with showing_progress() as progress:
        Training(Settings.load(), episodes, seed, workers, progress).fit(
            benchmarks, haystack or [], destination
        )
    _done(f"Wrote the weights to {destination}. Set HOPTRAIL_WEIGHTS_DIR to that folder to use them.")


def _done(message: str) -> None:
    out.print(plain(message), soft_wrap=True)
