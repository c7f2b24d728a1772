"""From settings to readers."""

from hoptrail.core.addresses import is_url
from hoptrail.core.errors import ModelError
from hoptrail.core.settings import EXTRACTOR, PRESET_READERS, Preset, Settings
from hoptrail.reader.condenser import load_condenser
from hoptrail.reader.extractive import ExtractiveReader
from hoptrail.reader.generative import GenerativeReader
from hoptrail.reader.hearing import Readers
from hoptrail.reader.panel import Panel
from hoptrail.reader.protocol import Answerer, Reader
from hoptrail.reader.solo import Solo
from hoptrail.runtime.extractor import load_extractor
from hoptrail.runtime.generator import load_generator
from hoptrail.runtime.models import Form, configuration

# The families that are run in int8. Any other runs through torch.
_INT8_TYPES = frozenset(["t5", "mt5", "bert", "roberta", "distilbert"])


def load_answerer(settings: Settings) -> Answerer:
    if settings.reader_model:
        return Solo(load_named(settings.reader_model, settings))
    return Panel.load(
        load_readers(settings), settings.weights_dir, None if settings.adapter else settings.preset
    )


def generator_names(settings: Settings) -> tuple[str, str]:
    """The panel's small generator, and its main one."""
    return PRESET_READERS[Preset.FAST], str(settings.adapter or PRESET_READERS[settings.preset])


def load_readers(settings: Settings) -> Readers:
    small, main = generator_names(settings)
    return Readers(
        GenerativeReader(load_generator(main, settings)),
        GenerativeReader(load_generator(small, settings)),
        load_extractive(settings),
        load_condenser(settings),
    )


def load_extractive(settings: Settings) -> ExtractiveReader:
    return ExtractiveReader(load_extractor(EXTRACTOR, settings))


def load_named(name: str, settings: Settings) -> Reader:
    """A model from the hub or a folder, or the address of an OpenAI-compatible server."""
    if is_url(name):
        from hoptrail.runtime.endpoint import Endpoint  # httpx would slow the start of every command

        return GenerativeReader(Endpoint(name, settings))
    form, backend = named_form(name, settings)
    settings = settings.model_copy(update={"backend": backend})
    if form == "extractor":
        return ExtractiveReader(load_extractor(name, settings))
    return GenerativeReader(load_generator(name, settings))


def named_form(name: str, settings: Settings) -> tuple[Form, str]:
    """What kind of reader a model is, and the backend that can run it."""
    config = configuration(name)
    backend = settings.backend if config.get("model_type") in _INT8_TYPES else "torch"
    if any(kind.endswith("ForQuestionAnswering") for kind in config.get("architectures") or ()):
        return "extractor", backend
    if config.get("is_encoder_decoder"):
        return "generator", backend
    raise ModelError(
        f"{name} is neither a seq2seq nor an extractive question answering model. "
        "To read with a chat model, serve it and give the server's address."
    )
