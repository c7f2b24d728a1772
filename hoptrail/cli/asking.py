"""`ask` and `search`."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from rich.console import RenderableType

from hoptrail.api import SAMPLE, Hoptrail, own_documents
from hoptrail.cli.console import out, print_json, say
from hoptrail.cli.options import SAMPLE_NOTE, Index, Json, MaxHops, OwnReader, PresetChoice
from hoptrail.cli.prompt import converse
from hoptrail.cli.render import answer_view, search_view
from hoptrail.core.answer import Answer, SearchResult
from hoptrail.core.errors import InputError
from hoptrail.core.files import read_json_lines
from hoptrail.core.limits import DEFAULT_TOP, MAX_TURNS, MAX_UNINDEXED_DOCUMENTS, check_top
from hoptrail.core.request import Request, Search, Turn
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import overlapping_map
from hoptrail.index.sources import read_documents

Result = TypeVar("Result", bound=SearchResult)

Question = Annotated[str | None, typer.Argument(metavar="QUESTION", help="A question in English, in quotes.")]
Batch = Annotated[
    Path | None,
    typer.Option(
        "--batch", metavar="FILE", help='JSON lines of {"id", "question"}. Prints a JSON line for each.'
    ),
]
Top = Annotated[int, typer.Option("--top", metavar="K", help="How many ranked passages to return.")]

Passages = Annotated[
    list[str] | None,
    typer.Option("--passage", metavar="TEXT", help="Use this text and no index. Repeatable."),
]
PassageFiles = Annotated[
    list[Path] | None,
    typer.Option("--passages", metavar="SOURCE", help="Use this file or folder and no index. Repeatable."),
]
History = Annotated[
    Path | None,
    typer.Option("--history", metavar="FILE", help='Earlier turns, as JSON lines of {"question", "answer"}.'),
]
Within = Annotated[
    list[str] | None,
    typer.Option("--within", metavar="PATH", help="Search only this file or folder. Repeatable."),
]

_PAGE_WIDTH = 100


class _BatchLine(Request):
    id: str | int | None = None


def ask(
    question: Question = None,
    index: Index = None,
    batch: Batch = None,
    json: Json = False,
    choice: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An answer to choose from. Repeatable.")
    ] = None,
    passage: Passages = None,
    passages: PassageFiles = None,
    history: History = None,
    within: Within = None,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    top: Top = DEFAULT_TOP,
    max_hops: MaxHops = None,
    explain: Annotated[bool, typer.Option(help="Explain the answer.")] = True,
    abstain: Annotated[bool, typer.Option(help="Give no answer where the passages seem to lack it.")] = True,
) -> None:
    """Answer a question, or fill in its ___, with the trail and the sources. Without one, open a prompt."""
    prompting, turns = question is None and batch is None, _turns(history)
    if prompting and choice:
        raise InputError("--choice needs a question.")
    check_top(top)
    lines = [] if prompting else _questions(question, batch, within, choices=choice, history=turns)
    hoptrail = _open(index, passage, passages, preset=preset, reader_model=reader, max_hops=max_hops)
    _check_paths(hoptrail, within, lines)

    def answer(line: _BatchLine) -> Answer:
        return hoptrail.ask(**line.model_dump(exclude={"id"}), top=top, explain=explain, abstain=abstain)

    def reply(asked: str, earlier: Sequence[Turn]) -> Answer:
        given = answer(line := _BatchLine.of(asked, history=earlier, within=within or []))
        _print(line, given, None if json else answer_view, batched=False)
        return given

    for line, given in zip(lines, overlapping_map(answer, lines), strict=True):
        _print(line, given, None if json else answer_view, batched=batch is not None)
    _note_sample(hoptrail, lines)
    if prompting:
        hoptrail.load_models(explain)
        converse(reply, turns or [])


def search(
    question: Question = None,
    index: Index = None,
    batch: Batch = None,
    json: Json = False,
    passage: Passages = None,
    passages: PassageFiles = None,
    history: History = None,
    within: Within = None,
    top: Top = DEFAULT_TOP,
    max_hops: MaxHops = None,
) -> None:
    """Find the passages that answer a question."""
    check_top(top)
    lines = _questions(question, batch, within, history=_turns(history))
    hoptrail = _open(index, passage, passages, max_hops=max_hops)
    _check_paths(hoptrail, within, lines)
    for line in lines:
        result = hoptrail.search(**line.model_dump(exclude={"id", "choices"}), top=top)
        _print(line, result, None if json else search_view, batched=batch is not None)
    _note_sample(hoptrail, lines)


def _open(
    index: Path | None, texts: list[str] | None, sources: list[Path] | None, **settings: Any
) -> Hoptrail:
    if not (texts or sources):
        return Hoptrail.open(index, **settings)
    if index:
        raise InputError("Give either --index or passages of your own.")
    documents = own_documents(Search.of("?", passages=texts).passages or ()) if texts else []
    if sources:
        documents += islice(read_documents(sources), MAX_UNINDEXED_DOCUMENTS + 1)
    if len(documents) > MAX_UNINDEXED_DOCUMENTS:
        raise InputError(
            f"There are more than {MAX_UNINDEXED_DOCUMENTS:,} documents; run `hoptrail index build`."
        )
    return Hoptrail.over(documents, Settings.load(**settings), sources or ())


def _check_paths(hoptrail: Hoptrail, within: list[str] | None, lines: Sequence[Request]) -> None:
    for paths in dict.fromkeys([tuple(within or ()), *(tuple(line.within) for line in lines)]):
        hoptrail.corpus.within(paths)


def _note_sample(hoptrail: Hoptrail, lines: Sequence[Request]) -> None:
    if hoptrail.corpus.generation == SAMPLE and not (lines and all(line.passages for line in lines)):
        say(SAMPLE_NOTE)


def _turns(history: Path | None) -> list[Turn] | None:
    return list(read_json_lines(history, Turn))[-MAX_TURNS:] if history else None


def _questions(
    question: str | None, batch: Path | None, within: list[str] | None, **forms: object
) -> list[_BatchLine]:
    """Everything is checked before a model loads, so that a mistake costs no wait."""
    paths = Search.of("?", within=within or []).within
    given = {name: value for name, value in forms.items() if value is not None}
    if question is not None and batch is None:
        return [_BatchLine.of(question, within=paths, **given)]
    if batch is None or question is not None:
        raise InputError("Give either a question or --batch FILE.")
    if given:
        raise InputError(f'In a batch, each line has its own "{min(given)}".')
    return [
        line if line.within or line.passages else line.model_copy(update={"within": paths})
        for line in read_json_lines(batch, _BatchLine)
    ]


def _print(
    line: _BatchLine, result: Result, view: Callable[[Result], RenderableType] | None, batched: bool
) -> None:
    if batched:
        print_json({"id": line.id} | result.to_dict())
    elif view is None:
        print_json(result.to_dict(), indent=2 if out.is_terminal else None)
    else:
        out.print(view(result), width=min(out.width, _PAGE_WIDTH))
