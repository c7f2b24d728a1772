"""`models fetch`."""

from hoptrail.cli.console import done
from hoptrail.cli.options import OwnReader, PresetChoice
from hoptrail.core.addresses import without_secrets
from hoptrail.core.settings import Settings
from hoptrail.inventory import prepare_models


def fetch(preset: PresetChoice = None, reader: OwnReader = None) -> None:
    """Download and convert the models now, so that answering needs no network, and list their revisions."""
    settings = Settings.load(preset=preset, reader_model=reader)
    for name, revision in prepare_models(settings).items():
        done(f"{name:40} {revision}")
    wanted = without_secrets(settings.reader_model or f"the {settings.preset} preset")
    done(f"The models for {wanted} are ready, in {settings.cache_dir}.")
