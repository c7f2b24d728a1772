"""The ledger of any generation. Format 1 has none, so there it is worked out from the passages."""

from datetime import UTC, datetime

import numpy as np

from hoptrail.index.contents import Contents
from hoptrail.index.folder import IndexFolder
from hoptrail.index.ledger import Ledger
from hoptrail.index.manifest import Manifest
from hoptrail.index.origins import Field
from hoptrail.index.removals import removals_of
from hoptrail.index.scanning import NO_STAMP, Layout, Source, under


def ledger_of(folder: IndexFolder, manifest: Manifest) -> Ledger:
    if manifest.ledger:
        folder.check_parts([manifest.ledger])
        return Ledger.read(folder.place(manifest.ledger))
    contents = Contents.of(folder, manifest)
    paths = [path for path in contents.store.paths().values() if path]
    sources = Layout(_source(address, paths, contents) for address in manifest.sources).distinct()
    followed = [source.path for source in sources if source.kind != "fixed"]
    paths = paths if len(followed) == len(sources) else under(followed, paths)
    made = datetime.strptime(manifest.generation.partition("-")[0], "%Y%m%dT%H%M%S").replace(tzinfo=UTC)
    ledger = Ledger(
        sources=sources,
        files=dict.fromkeys(paths, (*NO_STAMP, "")),
        made=(int(made.timestamp()) + 1) * 10**9,
    )
    if not manifest.deleted:
        return ledger
    # A deleted passage was either replaced, and then a later version is there, or removed.
    removed = ~contents.present
    for marks in (contents.documents, contents.store.origins(Field.SLOT)):
        removed &= ~np.isin(marks, marks[contents.present])
    return ledger.model_copy(update={"removals": tuple(removals_of(contents, removed, ledger, ()))})


def _source(address: str, paths: list[str], contents: Contents) -> Source:
    if not address.startswith("file:"):
        return Source(address=address, name=address, kind="fixed", corpus=address)
    source = Source(address=address, name="", kind="fixed")
    inside = [path for path in paths if f"{path}/".startswith(f"{source.path}/")]
    if source.path.startswith(("/dev/", "/proc/")) or source.location.is_fifo():
        return Source(address=address, name=source.path, kind="fixed")
    is_file = source.path in inside or source.location.is_file()
    name = _typed_name(source.path, inside[0], contents) if inside else source.path
    return Source(address=address, name=name, kind="file" if is_file else "folder")


def _typed_name(source: str, file: str, contents: Contents) -> str:
    """Read a source's name off the way in which one of its files is cited."""
    cited = contents.store[int(contents.store.from_files([file]).argmax())].source or ""
    place = file.removeprefix(source)
    if "://" in cited or not f"/{cited}".endswith(place):
        return source
    return cited[: max(0, len(cited) - len(place))] or "."
