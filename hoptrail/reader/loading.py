"""From settings to readers."""

from functools import cache

from hoptrail.core.addresses import is_url
from hoptrail.core.errors import ModelError
from hoptrail.core.settings import EXTRACTOR, PRESET_READERS, Settings
from hoptrail.reader.condenser import load_condenser
from hoptrail.reader.echoes import load_echo_filter
from hoptrail.reader.extractive import ExtractiveReader
from hoptrail.reader.flan import FlanReader
from hoptrail.reader.generative import GenerativeReader
from hoptrail.reader.protocol import Reader
from hoptrail.reader.readings import Readers
from hoptrail.runtime.embedder import load_embedder
from hoptrail.runtime.extractor import load_extractor
from hoptrail.runtime.generator import load_generator
from hoptrail.runtime.models import Form, configuration

# The families that are run in int8. Any other runs through torch.
_INT8_TYPES = frozenset(["t5", "mt5", "bert", "roberta", "distilbert"])


def load_readers(settings: Settings, own: Reader | None = None) -> Readers:
    """Load the main reader, unless the user has an object of their own, and the models that check it."""
    extractive = ExtractiveReader(load_extractor(EXTRACTOR, settings))
    main = _main_reader(settings) if own is None else own
    return Readers(main, extractive, load_embedder(settings), load_echo_filter(settings))


def generator_name(settings: Settings) -> str:
    return str(settings.adapter or PRESET_READERS[settings.preset])


@cache
def _main_reader(settings: Settings) -> Reader:
    if settings.reader_model:
        return load_named(settings.reader_model, settings)
    return FlanReader(
        load_generator(generator_name(settings), settings), load_condenser(settings), settings.preset
    )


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
