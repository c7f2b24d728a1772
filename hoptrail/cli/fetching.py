"""`models fetch`."""

from typing import Annotated

import typer

from hoptrail.cli.console import done
from hoptrail.cli.options import OwnReader, PresetChoice
from hoptrail.core.addresses import without_secrets
from hoptrail.core.settings import Settings
from hoptrail.inventory import prepare_models

OwnEmbedder = Annotated[
    str | None, typer.Option("--embedder", metavar="NAME", help="A sentence transformer of your own, too.")
]


def fetch(preset: PresetChoice = None, reader: OwnReader = None, embedder: OwnEmbedder = None) -> None:
    """Download and convert the models now, so that answering needs no network, and list their revisions."""
    settings = Settings.load(preset=preset, reader_model=reader)
    for name, revision in prepare_models(settings, embedder=embedder).items():
        done(f"{name:40} {revision}")
    wanted = without_secrets(settings.reader_model or f"the {settings.preset} preset")
    done(f"The models for {wanted} are ready, in {settings.cache_dir}.")
