"""The unit of retrieval and of citation."""

from dataclasses import dataclass

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Link:
    """A hyperlink: the title that it leads to, and the words that carry it."""

    target: str
    anchor: str


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row's place and cells, so that rows can be filtered and counted without parsing their text."""

    table: str
    """The table's id, which all of its rows share."""
    number: int
    """The row's place in the table, from 0. A row that is too long for one passage has several."""
    rows: int
    """The number of rows that the table has."""
    cells: tuple[tuple[str, str], ...]
    """Each filled cell's header and text. The header is empty where it is not known."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph of a document. `sentences` are character offsets into `text`."""

    id: str
    title: str
    text: str
    sentences: tuple[Span, ...]
    source: str | None = None
    section: str | None = None
    page: int | None = None
    aliases: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    context: tuple[str, ...] = ()
    """Its file's folders, and the file's name where the title does not say it."""
    date: str | None = None
    """The date that its document states for itself."""
    subject: str | None = None
    """What it is about, where that is not its title: the name of its row or section, or what "It" means."""
    row: TableRow | None = None

    def sentence(self, index: int) -> str:
        start, end = self.sentences[index]
        return self.text[start:end]

    @property
    def heading(self) -> str:
        """All that is said of the passage beside its text."""
        return ", ".join(filter(None, (*self.context, self.title, self.date, self.section)))

    @property
    def topic(self) -> str:
        return self.subject or self.title

    @property
    def titled_text(self) -> str:
        """The passage as every neural model reads it."""
        return f"{self.heading}: {self.text}" if self.heading else self.text
