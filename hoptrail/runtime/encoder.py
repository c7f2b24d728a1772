"""The models that turn a text into one vector for dense search, and their names in an index."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from hoptrail.core.errors import InputError, ModelError
from hoptrail.core.files import shown
from hoptrail.core.settings import Settings
from hoptrail.runtime.devices import Device
from hoptrail.runtime.embedder import STATIC, TEACHER, Vectors, load_embedder
from hoptrail.runtime.models import configuration, content_hash, converted, download
from hoptrail.runtime.recipe import Recipe
from hoptrail.runtime.sentence_transformer import SentenceTransformer

AUTO_CHOICE, STATIC_CHOICE = "auto", "static"

_TRANSFORMER = "transformer:"
DEFAULT_TRANSFORMER = f"{_TRANSFORMER}{TEACHER}"
DEFAULT_RECIPE = Recipe(max_tokens=256)
"""As its own files say. Knowing it spares every search a look into the hub's cache."""

_INT8_TYPES = ("bert", "distilbert", "roberta")


class Encoder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each query."""
        ...

    def embed_many(self, texts: Sequence[str], device: Device) -> Vectors:
        """Return a unit vector for each passage."""
        ...


def lasting_choice(choice: str) -> str:
    """Spell what `--embedder` takes so that it means the same from any folder."""
    if not choice.strip():
        raise InputError("The embedder's name is empty; give `static`, a model's name or its folder.")
    if choice in (AUTO_CHOICE, STATIC_CHOICE):
        return choice
    if (folder := Path(choice).expanduser()).is_dir():
        return str(folder.resolve())
    if choice.startswith(("/", ".", "~")):
        raise ModelError(f"There is no model folder at {shown(choice)}; name another with --embedder.")
    return choice


def recorded_name(choice: str) -> str:
    """Turn a choice into what an index records. A folder is recorded with a hash of its contents."""
    if (model := lasting_choice(choice)) == STATIC_CHOICE:
        return STATIC
    return f"{_TRANSFORMER}{model}@{content_hash(Path(model))}" if _is_folder(model) else _TRANSFORMER + model


def is_transformer(name: str | None) -> bool:
    return (name or "").startswith(_TRANSFORMER)


def load_encoder(name: str, settings: Settings) -> Encoder:
    """Load the model that an index names."""
    if not is_transformer(name):
        return load_embedder(settings)
    model = name.removeprefix(_TRANSFORMER)
    model = _unchanged_folder(model) if _is_folder(model) else model
    if model == TEACHER:
        return _in_int8(converted(model, "encoder", settings), DEFAULT_RECIPE, Device.of(settings))
    recipe = Recipe.of(model)
    if configuration(model).get("model_type") in _INT8_TYPES:
        return _in_int8(converted(model, "encoder", settings), recipe, Device.of(settings))
    return _in_torch(name, download(model), recipe)


_in_int8 = cache(SentenceTransformer.in_int8)


@cache
def _in_torch(name: str, folder: Path, recipe: Recipe) -> SentenceTransformer:
    """The name tells one content of a folder from the next."""
    return SentenceTransformer.in_torch(folder, recipe)


def _is_folder(model: str) -> bool:
    return model.startswith("/")


def _unchanged_folder(recorded: str) -> str:
    folder, _, contents = recorded.rpartition("@")
    exists = Path(folder).is_dir()
    if exists and content_hash(Path(folder)) == contents:
        return folder
    raise ModelError(
        f"The model that made the index's vectors, in {folder}, {'has changed' if exists else 'is missing'}. "
        "Put it back, or run `hoptrail index build` with --embedder."
    )
