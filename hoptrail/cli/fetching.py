"""`models fetch`."""

from hoptrail.cli.console import done
from hoptrail.cli.options import OwnReader, PresetChoice
from hoptrail.core.settings import Settings
from hoptrail.reader.loading import load_answerer, load_extractive
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.embedder import load_embedder
from hoptrail.summarizer.summarizer import Summarizer


def fetch(preset: PresetChoice = None, reader: OwnReader = None) -> None:
    """Download and convert the models now, so that answering needs no network."""
    settings = Settings.load(preset=preset, reader_model=reader)
    load_embedder(settings)
    load_cross_encoder(settings)
    load_extractive(settings)
    load_answerer(settings)
    Summarizer.load(settings)
    done(f"The models for {reader or f'the {settings.preset} preset'} are ready, in {settings.cache_dir}.")
