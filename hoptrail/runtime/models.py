"""Downloading models and keeping their converted forms in the cache."""

import hashlib
import json
import logging
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from filelock import FileLock

from hoptrail.core.errors import ModelError
from hoptrail.core.files import share_like_folder
from hoptrail.core.settings import Settings

Shape = TypeVar("Shape")
Form = Literal["generator", "extractor", "cross-encoder", "encoder", "static"]

_SMALL_FILES = ["*.json", "*.model", "*.spm", "vocab.txt", "merges.txt"]
_WEIGHT_FILES = ["*model*.safetensors", "pytorch_model*.bin"]
_ADAPTER_CONFIG, _REVISION = "adapter_config.json", "revision.txt"

log = logging.getLogger(__name__)


def download(name: str) -> Path:
    """The folder of a model, named as on the Hugging Face hub or by its path."""
    if Path(name).is_dir():
        return Path(name)
    for weights in _WEIGHT_FILES:  # many repositories have both forms, and one is enough
        if any((folder := _snapshot(name, [*_SMALL_FILES, weights], weights)).glob(weights)):
            return folder
    raise ModelError(f"The model {name} has no PyTorch or safetensors weights; name another.")


def nested_file(name: str, path: str) -> Path:
    """Return a file in one of a model's subfolders, which `download` leaves out."""
    from huggingface_hub import hf_hub_download

    if (file := download(name) / path).exists() or Path(name).is_dir():
        return file
    commit = revision(name)
    try:
        return Path(hf_hub_download(name, path, revision=commit))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise _undownloadable(name, error) from None


def is_downloaded(name: str) -> bool:
    """Tell whether the hub's cache has a model, without asking the hub."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(OSError, ValueError):  # no name for a model
        return isinstance(try_to_load_from_cache(name, "config.json"), str)
    return False


def content_hash(folder: Path) -> str:
    """Hash a model's weights and configuration. A copy of the folder has the same hash."""
    patterns = [*_SMALL_FILES, *_WEIGHT_FILES, "adapter_*", "*Pooling/config.json"]
    files = sorted({file for pattern in patterns for file in folder.glob(pattern)})
    try:
        contents = [_file_hash(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    except OSError as error:
        raise ModelError(f"Cannot read the model in {folder}: {error.strerror}.") from None
    return hashlib.sha256(" ".join(contents).encode()).hexdigest()[:12]


def read_json(path: Path, shape: Callable[[Any], Shape]) -> Shape:
    """Read one of a model's files as a `dict` or a `list`."""
    try:
        return shape(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise ModelError(f"{path.parent} is not a transformers model: {error}.") from None


def configuration(name: str) -> dict[str, Any]:
    """A model's `config.json`, or for an adapter that of the model it adapts."""
    folder = Path(name) if Path(name).is_dir() else _snapshot(name, ["*config.json"], "config.json")
    return configuration(base) if (base := adapted_model(folder)) else read_json(folder / "config.json", dict)


def adapted_model(folder: Path) -> str | None:
    """The model that the folder's LoRA adapter was fitted to, if it holds one."""
    if not (folder / _ADAPTER_CONFIG).exists():
        return None
    return read_json(folder / _ADAPTER_CONFIG, dict).get("base_model_name_or_path")


def converted(name: str, form: Form, settings: Settings) -> Path:
    """The folder of a model in a form that runs without torch, made on first use."""
    target = settings.cache_dir.expanduser() / "models" / f"{_cache_key(name)}.{form}"
    if target.is_dir():
        return target
    log.info("Preparing %s for this machine. This happens once.", name)
    source = download(name)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{target}.lock"):
            if not target.is_dir():
                _convert(name, form, source, target)
    except OSError as error:
        raise ModelError(f"Cannot write {target} ({error.strerror}); set HOPTRAIL_CACHE_DIR.") from None
    return target


def recorded_revision(folder: Path) -> str:
    """The revision that a converted model was made from."""
    record = folder / _REVISION
    return record.read_text("utf-8").strip() if record.exists() else "unrecorded"


def revision(name: str) -> str:
    """A hub model's commit, or a folder's fingerprint, after that of any model that it adapts."""
    if not Path(name).is_dir():
        return download(name).name  # the hub's cache names a snapshot after its commit
    base, fingerprint = adapted_model(Path(name)), _cache_key(name).rpartition("-")[2]
    return f"{revision(base)}+{fingerprint}" if base else fingerprint


def unloadable(folder: Path, error: Exception) -> ModelError:
    cause = " ".join(str(error).split())[:200]
    return ModelError(
        f"Cannot load the model in {folder} ({cause}). Delete a cached folder to have it made again."
    )


def _snapshot(name: str, patterns: list[str], needed: str) -> Path:
    """The cached files if they are there, so that a model once fetched needs no network."""
    from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, allow_patterns=patterns, ignore_patterns=["*/*"])
    try:
        with suppress(FileNotFoundError):
            if any((cached := Path(fetch(local_files_only=True))).glob(needed)):
                return cached
        return Path(fetch())
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise _undownloadable(name, error) from None


def _undownloadable(name: str, error: Exception) -> ModelError:
    cause = next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")
    return ModelError(
        f"Cannot download the model {name} ({cause}). Check the name and the network; "
        "`hoptrail models fetch` prepares a machine for use without one."
    )


@cache
def _file_hash(file: Path, size: int, modified: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _cache_key(name: str) -> str:
    folder = Path(name)
    if not folder.is_dir():
        return re.sub(r"[^\w.-]", "--", name)
    if base := adapted_model(folder):
        # An adapter is small enough to know by its contents, and every install has its own copy of ours.
        files = b"".join(file.read_bytes() for file in sorted(folder.glob("adapter_*")))
        return f"{_cache_key(base)}-{hashlib.sha256(files).hexdigest()[:12]}"
    # A folder's model can be trained again in place, and must then be converted again.
    state = sorted((str(file), file.stat().st_mtime_ns) for file in folder.resolve().iterdir())
    return f"{folder.resolve().name}-{hashlib.sha256(repr(state).encode()).hexdigest()[:12]}"


def _convert(name: str, form: Form, source: Path, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        output = Path(scratch, "model")
        # A subprocess keeps torch, and the gigabytes that conversion takes, out of this one.
        command = [sys.executable, "-P", "-m", "hoptrail.runtime.convert", form, str(source), str(output)]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            killed = "the process was killed, probably for lack of memory"
            cause = killed if done.returncode < 0 else done.stderr.strip().rpartition("\n")[2]
            raise ModelError(f"Cannot convert the model {name}: {cause}")
        (output / _REVISION).write_text(f"{revision(name)}\n", "utf-8")
        share_like_folder(output)
        output.rename(target)
