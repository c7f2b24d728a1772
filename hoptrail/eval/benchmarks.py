"""Reading benchmark files, whose layout is recognised from their contents."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pydantic import AliasChoices, BaseModel, Field

from hoptrail.core.answer import Triple
from hoptrail.core.errors import InputError
from hoptrail.core.files import open_bytes, read_json, read_json_lines
from hoptrail.core.subjects import mentions
from hoptrail.core.text import bare_title

Fact = tuple[str, int]

RELATION_MARK = " >> "
"""A step may be a subject and a relation instead of a question: "Egypt >> capital"."""


class Layout(StrEnum):
    HOTPOTQA = "hotpotqa"
    """Also that of MoreHopQA."""
    TWO_WIKI = "2wiki"
    MUSIQUE = "musique"
    BEERQA = "beerqa"
    SQUAD = "squad"
    SQUAD_LINES = "squad-lines"
    OWN = "own"


@dataclass(frozen=True, slots=True)
class Paragraph:
    title: str
    text: str | tuple[str, ...]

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

    @property
    def answer_paragraphs(self) -> tuple[Paragraph, ...]:
        """The gold paragraphs that state the answer. Where none does, as for a yes or no, the last."""
        wanted = [answer for answer in self.answers if answer not in ("yes", "no")]
        stating = (p for p in self.gold if any(any(mentions(a, f"{p.title} {p.joined}")) for a in wanted))
        return tuple(stating) or self.gold[-1:]


@dataclass(frozen=True)
class Benchmark:
    layout: Layout
    examples: list[Example]
    has_unanswerable: bool


class _HotpotRecord(BaseModel):
    id: str = Field(validation_alias=AliasChoices("_id", "id"))
    question: str
    answer: str | None = None
    type: str = ""
    supporting_facts: tuple[Fact, ...] = ()
    evidences: tuple[Triple, ...] = ()
    context: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def example(self) -> Example:
        context = {title: Paragraph(title, sentences) for title, sentences in self.context}
        titles = dict.fromkeys(title for title, _ in self.supporting_facts)
        gold = tuple(context.get(title, Paragraph(title, ())) for title in titles)
        answers = () if self.answer is None else (self.answer,)
        paragraphs = (*context.values(),)
        steps = tuple(
            Example(
                f"{self.id}#{number}", subject + RELATION_MARK + relation, (value,), paragraphs, (paragraph,)
            )
            for number, (subject, relation, value) in enumerate(self.evidences, 1)
            for paragraph in gold
            if bare_title(paragraph.title) == subject
        )
        return Example(
            self.id,
            self.question,
            answers,
            paragraphs,
            gold,
            self.supporting_facts,
            self.type,
            steps,
            self.evidences,
        )


class _MusiqueParagraph(BaseModel):
    idx: int
    title: str
    paragraph_text: str
    is_supporting: bool = False


class _MusiqueStep(BaseModel):
    question: str
    answer: str
    paragraph_support_idx: int | None


class _MusiqueRecord(BaseModel):
    id: str
    question: str
    answer: str | None = None
    answer_aliases: tuple[str, ...] = ()
    paragraphs: tuple[_MusiqueParagraph, ...]
    question_decomposition: tuple[_MusiqueStep, ...] = ()

    def example(self) -> Example:
        context = {p.idx: Paragraph(p.title, p.paragraph_text) for p in self.paragraphs}
        found = {f"#{number}": step.answer for number, step in enumerate(self.question_decomposition, 1)}
        steps = tuple(
            Example(
                id=f"{self.id}#{number}",
                question=re.sub(r"#\d", lambda slot: found.get(slot[0], slot[0]), step.question),
                answers=(step.answer,),
                context=(*context.values(),),
                gold=(context[step.paragraph_support_idx],),
            )
            for number, step in enumerate(self.question_decomposition, 1)
            if step.paragraph_support_idx in context
        )
        in_step_order = [step.gold[0] for step in steps]
        gold = dict.fromkeys([*in_step_order, *(context[p.idx] for p in self.paragraphs if p.is_supporting)])
        answers = () if self.answer is None else (self.answer, *self.answer_aliases)
        group = f"{len(gold)} hops"
        return Example(
            self.id, self.question, answers, (*context.values(),), (*gold,), group=group, steps=steps
        )


class _BeerRecord(BaseModel):
    id: str
    src: str = ""
    question: str
    answers: tuple[str, ...] = ()
    context: tuple[tuple[str, str], ...] = ()

    def example(self) -> Example:
        gold = tuple(dict.fromkeys(Paragraph(title, text) for title, text in self.context))
        return Example(self.id, self.question, self.answers, gold, gold, group=self.src)


class _BeerFile(BaseModel):
    data: list[_BeerRecord]


class _SquadQuestion(BaseModel):
    question: str
    answer: str


class _SquadLine(BaseModel):
    context: str
    qas: list[_SquadQuestion]

    def examples(self, line: int) -> list[Example]:
        gold = (Paragraph("", self.context),)
        return [
            Example(f"{line}-{n}", qa.question, (qa.answer,), gold, gold) for n, qa in enumerate(self.qas)
        ]


class _SquadAnswer(BaseModel):
    text: str


class _SquadRecord(BaseModel):
    id: str
    question: str
    answers: list[_SquadAnswer]


class _SquadParagraph(BaseModel):
    context: str
    qas: list[_SquadRecord]


class _SquadArticle(BaseModel):
    title: str
    paragraphs: list[_SquadParagraph]

    def examples(self) -> Iterator[Example]:
        for paragraph in self.paragraphs:
            gold = (Paragraph(self.title.replace("_", " "), paragraph.context),)
            for qa in paragraph.qas:
                answers = tuple(answer.text for answer in qa.answers)
                group = "answerable" if answers else "unanswerable"
                yield Example(qa.id, qa.question, answers or ("",), gold, gold, group=group)


class _SquadFile(BaseModel):
    data: list[_SquadArticle]


class _OwnRecord(BaseModel, coerce_numbers_to_str=True):
    id: str | None = None
    type: str = ""
    question: str
    answers: str | tuple[str, ...] | None = Field((), validation_alias=AliasChoices("answers", "answer"))

    def example(self, line: int) -> Example:
        given = (self.answers,) if isinstance(self.answers, str) else self.answers
        answers = (given or ("",)) if "answers" in self.model_fields_set else ()
        return Example(self.id or str(line), self.question, answers, (), (), group=self.type)


def read_benchmark(path: Path) -> Benchmark:
    match layout := _layout(path):
        case Layout.HOTPOTQA | Layout.TWO_WIKI:
            examples = [record.example() for record in read_json(path, list[_HotpotRecord])]
        case Layout.MUSIQUE:
            examples = [record.example() for record in read_json_lines(path, _MusiqueRecord)]
        case Layout.BEERQA:
            examples = [record.example() for record in read_json(path, _BeerFile).data]
        case Layout.SQUAD:
            examples = [e for article in read_json(path, _SquadFile).data for e in article.examples()]
        case Layout.SQUAD_LINES:
            examples = [
                e for n, line in enumerate(read_json_lines(path, _SquadLine)) for e in line.examples(n)
            ]
        case Layout.OWN:
            examples = [record.example(n) for n, record in enumerate(read_json_lines(path, _OwnRecord), 1)]
    if not examples:
        raise InputError(f"{path} holds no questions.")
    ids: set[str] = set()
    for example in examples:
        if example.id in ids:
            raise InputError(f"{path} has two questions with the id {example.id}; give each its own.")
        ids.add(example.id)
    return Benchmark(
        layout, examples, layout in (Layout.SQUAD, Layout.OWN) and any(e.answers == ("",) for e in examples)
    )


def _layout(path: Path) -> Layout:
    with open_bytes(path) as stream:
        head = stream.read(2**20)
    keys = set(re.findall(rb'(?<!\\)"(\w+)"\s*:', head))
    if re.match(rb"(\xef\xbb\xbf)?\s*\[", head):
        return Layout.TWO_WIKI if b"evidences" in keys else Layout.HOTPOTQA
    if b"paragraph_text" in keys:
        return Layout.MUSIQUE
    if b"qas" in keys:
        return Layout.SQUAD if b"data" in keys else Layout.SQUAD_LINES
    if b"data" in keys:
        return Layout.BEERQA
    if b"question" in keys:
        return Layout.OWN
    raise InputError(
        f"{path} is not in the layout of HotpotQA, 2WikiMultihopQA, MuSiQue, BeerQA or SQuAD, in UTF-8."
    )
