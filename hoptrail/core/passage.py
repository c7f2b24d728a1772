"""The unit of retrieval and of citation."""

from dataclasses import dataclass

Span = tuple[int, int]

_ROW_START = 300


@dataclass(frozen=True, slots=True)
class Link:
    """A hyperlink: the title that it leads to, and the words that carry it."""

    target: str
    anchor: str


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

    def sentence(self, index: int) -> str:
        start, end = self.sentences[index]
        return self.text[start:end]

    @property
    def heading(self) -> str:
        return ", ".join(filter(None, (self.title, self.section)))

    @property
    def topic(self) -> str:
        """Its title, unless it is a row or a section with a name of its own, which is then its last alias."""
        name = self.aliases[-1] if self.aliases else ""
        own = name and ((self.section or "").endswith(name) or f": {name};" in f"{self.text[:_ROW_START]};")
        return name if own else self.title

    @property
    def titled_text(self) -> str:
        """The passage as every neural model reads it."""
        return f"{self.heading}: {self.text}" if self.heading else self.text
