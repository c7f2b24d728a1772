"""What a generation knows of its sources: each file as it was read, and what the user has removed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel

from hoptrail.index.documents import Document
from hoptrail.index.folder import IndexFolder
from hoptrail.index.hashing import hashed
from hoptrail.index.manifest import Part
from hoptrail.index.pieces import Problem
from hoptrail.index.scanning import Source, Stamp, under

_FILE = "ledger.json"

FileState = tuple[int, int, int, int, str]
"""A file's `Stamp`, and then its digest. A plain tuple is much the quickest to load."""


class Marks(BaseModel, frozen=True):
    """The hashes by which some of a file's documents are known again."""

    ids: frozenset[int] = frozenset()
    titles: frozenset[int] = frozenset()
    openings: frozenset[int] = frozenset()

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(
            ids=self.ids | other.ids,
            titles=self.titles | other.titles,
            openings=self.openings | other.openings,
        )

    def match(self, document: Document, first_text: str) -> bool:
        return (
            hashed(document.id or "") in self.ids
            or hashed(document.title) in self.titles
            or opening(document.title, first_text) in self.openings
        )


def opening(title: str, first_text: str) -> int:
    return hashed(f"{title}\0{first_text}")


class Removal(BaseModel, frozen=True):
    """What one `index remove` took out of one file. It holds hashes of the text, and never the text."""

    path: str
    marks: Marks | None = None
    """None stands for the whole file."""
    count: int = 0
    """The number of documents. `names` are those of the first."""
    names: tuple[str, ...] = ()
    sentences: frozenset[int] = frozenset()
    folder: str | None = None
    """The folder that was named, whose later files are left out too."""
    size: int = 0
    digest: str = ""
    identity: str = ""


class Ledger(BaseModel, frozen=True):
    index: str = ""
    """The index's own address, from which to find sources that have moved with it."""
    sources: tuple[Source, ...] = ()
    files: dict[str, FileState] = {}
    """By absolute path. Those of fixed sources are not here."""
    problems: tuple[Problem, ...] = ()
    kept: frozenset[str] = frozenset()
    """Files that could not be read, whose earlier version serves."""
    incomplete: frozenset[str] = frozenset()
    """Files that other packages than these may read better."""
    packages: str = ""
    removals: tuple[Removal, ...] = ()
    made: int | None = None
    """For format 1, which has no stamps: when the generation was made, in nanoseconds."""

    @classmethod
    def read(cls, folder: Path) -> "Ledger":
        return cls.model_validate_json((folder / _FILE).read_bytes())

    def write(self, folder: IndexFolder) -> Part:
        placed = self.model_copy(update={"index": folder.path.resolve().as_uri()})
        return folder.write_files("ledger", {_FILE: placed.model_dump_json().encode()})

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(source.corpus or source.address for source in self.sources))

    def stamp(self, path: str) -> Stamp:
        return Stamp(*self.files[path][:4])

    def digest(self, path: str) -> str:
        return self.files[path][4]

    def after_removal(self, removals: Iterable[Removal], places: Sequence[str]) -> "Ledger":
        """Add removals, and give up the sources that lie in the files and folders that the user named."""
        given_up = under(places, (source.path for source in self.sources))
        sources = tuple(source for source in self.sources if source.path not in given_up)
        unwatched = set(under(given_up, self.files))
        unwatched -= set(under([source.path for source in sources], unwatched))
        removed = set(under(places, self.files))
        changes = {
            "sources": sources,
            "files": {path: state for path, state in self.files.items() if path not in unwatched},
            "problems": tuple(problem for problem in self.problems if problem.file.absolute not in removed),
            "kept": self.kept - removed,
            "incomplete": self.incomplete - removed,
            "removals": (*self.removals, *removals),
        }
        return self.model_copy(update=changes)
