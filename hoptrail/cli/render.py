"""Answers and trails as a person reads them in a terminal."""

import re
from textwrap import shorten
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from hoptrail.cli.console import plain
from hoptrail.core.answer import Answer, Conflict, Evidence, Hop, RankedPassage, SearchResult
from hoptrail.retriever.candidates import Via

_HOW_FOUND = {
    Via.TITLE: "named in the question",
    Via.LINK: "linked as “{}”",
    Via.MENTION: "mentioned as “{}”",
    Via.NAME: "by a shared name: “{}”",
    Via.BACKLINK: "refers back: “{}”",
    Via.BM25: "matches the question's words",
    Via.UNCOVERED: "matches “{}”",
    Via.DENSE: "close in meaning",
    Via.ROW: "a row that the answer rests on",
}
_PREVIEW_CHARS = 160


def answer_view(answer: Answer) -> RenderableType:
    if answer.answer is None:
        headline = Text("No answer", "bold yellow")
    else:
        sureness = "" if answer.confidence is None else f"   confidence {answer.confidence:.0%}"
        headline = Text.assemble(plain(answer.answer, "bold green"), (sureness, "dim"))
    explanation = plain(answer.explanation or "")
    explanation.highlight_regex(r"\[\d+\]", "cyan")
    sources = _numbered([_source(item, answer.answer or "") for item in answer.evidence], "[{}]")
    steps = [Text.assemble(plain(step.question), "  ", plain(step.answer, "bold")) for step in answer.steps]
    values = [
        Text.assemble(plain(f"{value.subject}, {value.attribute}: "), plain(value.text, "bold"))
        for value in answer.values
    ]
    return _page(
        *_read_as(answer),
        Group(headline, explanation) if answer.explanation else headline,
        *([_section("Steps", _numbered(steps, "{}."))] if steps else []),
        *([_section("Values", Group(*values))] if values else []),
        *(
            [_section("Other documents say", Group(*map(_conflict, answer.conflicts)))]
            if answer.conflicts
            else []
        ),
        *_trail(answer),
        *([_section("Sources", sources)] if answer.evidence else []),
    )


def search_view(result: SearchResult) -> RenderableType:
    if not result.passages:
        return _page(Text("No passage matches the question.", "bold yellow"))
    rows = [
        Group(
            Text.assemble(plain(passage.title, "bold"), (f"  {passage.score:.2f}", "dim")),
            *([plain(place, "dim")] if (place := _place(passage)) else []),
            plain(shorten(passage.text, _PREVIEW_CHARS, placeholder=" …")),
        )
        for passage in result.passages
    ]
    passages = _section("Passages", _numbered(rows, "{}."))
    return _page(*_read_as(result), *_trail(result), passages, *_set(result))


def _conflict(conflict: Conflict) -> Group:
    return Group(
        plain(conflict.answer, "bold yellow"), *(_source(e, conflict.answer) for e in conflict.evidence)
    )


def _set(result: SearchResult) -> list[RenderableType]:
    if result.set is None:
        return []
    members = [plain(shorten(p.text, _PREVIEW_CHARS, placeholder=" …")) for p in result.set.passages]
    heading = "All that match" if result.set.complete else "Some that may match"
    return [_section(heading, _numbered(members, "{}.") if members else Text("None"))]


def _read_as(result: SearchResult) -> list[RenderableType]:
    return [plain(f"Read as: {result.read_as}", "dim")] if result.read_as else []


def _trail(result: SearchResult) -> list[RenderableType]:
    return [_section("Trail", _numbered([_hop(hop) for hop in result.chain], "{}."))] if result.chain else []


def _hop(hop: Hop) -> Text:
    how = _HOW_FOUND[Via(hop.via)].format(hop.query)
    return Text.assemble(plain(hop.title or "(untitled)", "bold"), "  ", plain(how, "dim"))


def _source(item: Evidence, answer: str) -> Group:
    place = _place(item, f"sentence {item.sentence + 1}")
    sentence = plain(item.text)
    sentence.highlight_regex(rf"(?<!\w){re.escape(answer)}(?!\w)", "bold green")
    return Group(Text.assemble(plain(item.title, "bold"), "  ", plain(place, "dim")), sentence)


def _place(item: Evidence | RankedPassage, *more: str) -> str:
    page = f"page {item.page}" if item.page else None
    return ", ".join(filter(None, (item.source, item.section, page, *more)))


def _numbered(rows: list[Any], label: str) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="cyan", justify="right", no_wrap=True)
    grid.add_column(overflow="fold")
    for number, row in enumerate(rows, 1):
        grid.add_row(label.format(number), row)
    return grid


def _section(heading: str, body: RenderableType) -> Group:
    return Group(Text(heading, "bold underline"), body)


def _page(*blocks: RenderableType) -> RenderableType:
    return Padding(Group(*(part for block in blocks for part in ("", block)), ""), (0, 2), expand=False)
