"""A benchmark's question with its labels, whatever its file's layout."""

from dataclasses import dataclass, field

from hoptrail.core.answer import Triple
from hoptrail.core.passage import Passage
from hoptrail.core.subjects import mentions
from hoptrail.index.documents import Document

Fact = tuple[str, int]

RELATION_MARK = " >> "
"""A step may be a subject and a relation instead of a question: "Egypt >> capital"."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    title: str
    text: str | tuple[str, ...]
    number: int = field(default=0, compare=False)
    """What a prediction cites it by, where that is not its title."""

    @property
    def joined(self) -> str:
        return self.text if isinstance(self.text, str) else " ".join(self.text)


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    question: str
    answers: tuple[str, ...]
    """Empty in a file without labels, and `("",)` for a question that has no answer."""
    context: tuple[Paragraph, ...]
    gold: tuple[Paragraph, ...]
    """The paragraphs that the question needs. The text is empty where the file gives only a title."""
    facts: tuple[Fact, ...] = ()
    group: str = ""
    """The question's type or origin, for reports."""
    steps: tuple["Example", ...] = ()
    """The one-hop questions that it is made of, where the file has them."""
    triples: tuple[Triple, ...] = ()
    choices: tuple[str, ...] = ()
    stated_hops: int = 0
    within: tuple[str, ...] = ()
    """The files or folders that the asker has in mind. They are part of the question, and no label."""
    sources: tuple[str, ...] = ()
    """The files that have the answer."""
    evidence: tuple[str, ...] = ()
    """Quotations from those files, any of which supports the answer."""

    @property
    def hops(self) -> int:
        """0 where the file does not tell."""
        return self.stated_hops or len(self.gold)

    @property
    def has_retrieval_labels(self) -> bool:
        return bool(self.gold or self.evidence)

    @property
    def gold_passages(self) -> list[Passage]:
        return [passage for gold in self.gold for passage in Document.of(gold.title, gold.text).passages()]

    @property
    def answer_paragraphs(self) -> tuple[Paragraph, ...]:
        """The gold paragraphs that state the answer. Where none does, as for a yes or no, the last."""
        wanted = [answer for answer in self.answers if answer not in ("yes", "no")]
        stating = (p for p in self.gold if any(any(mentions(a, f"{p.title} {p.joined}")) for a in wanted))
        return tuple(stating) or self.gold[-1:]


def relation_question(subject: str, relation: str) -> str:
    return f"What is the {relation.replace('_', ' ').strip()} of {subject.strip()}?"
