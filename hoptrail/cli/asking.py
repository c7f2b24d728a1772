"""`ask`, `search` and `serve`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel, field_validator
from rich.console import RenderableType

from hoptrail.api import Hoptrail
from hoptrail.cli.console import out, print_json, say
from hoptrail.cli.options import Index, Json, MaxHops, PresetChoice
from hoptrail.cli.render import answer_view, search_view
from hoptrail.core.answer import SearchResult
from hoptrail.core.errors import InputError
from hoptrail.core.files import read_json_lines
from hoptrail.core.limits import DEFAULT_TOP, check_question, check_top
from hoptrail.core.settings import Preset

Result = TypeVar("Result", bound=SearchResult)

Question = Annotated[str | None, typer.Argument(metavar="QUESTION", help="A question in English, in quotes.")]
Batch = Annotated[
    Path | None,
    typer.Option(
        "--batch", metavar="FILE", help='JSON lines of {"id", "question"}. Prints a JSON line for each.'
    ),
]
Top = Annotated[int, typer.Option("--top", metavar="K", help="How many ranked passages to return.")]

_PAGE_WIDTH = 100


class _BatchLine(BaseModel):
    id: str | int | None = None
    question: str

    @field_validator("question")
    @classmethod
    def _is_acceptable(cls, question: str) -> str:
        try:
            check_question(question)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return question


def ask(
    question: Question = None,
    index: Index = None,
    batch: Batch = None,
    json: Json = False,
    preset: PresetChoice = None,
    top: Top = DEFAULT_TOP,
    max_hops: MaxHops = None,
    explain: Annotated[bool, typer.Option(help="Explain the answer.")] = True,
    abstain: Annotated[bool, typer.Option(help="Give no answer rather than one the passages lack.")] = True,
) -> None:
    """Answer a question, and show the trail and the sources."""
    lines = _questions(question, batch, top)
    respond = partial(_open(index, preset, max_hops).ask, top=top, explain=explain, abstain=abstain)
    _print_each(lines, respond, None if json else answer_view, batched=batch is not None)
    _note_sample(index)


def search(
    question: Question = None,
    index: Index = None,
    batch: Batch = None,
    json: Json = False,
    top: Top = DEFAULT_TOP,
    max_hops: MaxHops = None,
) -> None:
    """Find the passages that answer a question."""
    lines = _questions(question, batch, top)
    respond = partial(_open(index, None, max_hops).search, top=top)
    _print_each(lines, respond, None if json else search_view, batched=batch is not None)
    _note_sample(index)


def serve(
    index: Index = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    preset: PresetChoice = None,
    max_hops: MaxHops = None,
) -> None:
    """Answer over HTTP."""
    from hoptrail.service import server  # FastAPI would slow the start of every other command

    hoptrail = _open(index, preset, max_hops)
    _note_sample(index)
    server.serve(hoptrail, host, port)


def _open(index: Path | None, preset: Preset | None, max_hops: int | None) -> Hoptrail:
    return Hoptrail.open(index, preset=preset, max_hops=max_hops)


def _note_sample(index: Path | None) -> None:
    if index is None:
        say("This uses the sample corpus, which is model-written. Use --index for your own.")


def _questions(question: str | None, batch: Path | None, top: int) -> list[_BatchLine]:
    """Everything is checked before a model loads, so that a mistake costs no wait."""
    check_top(top)
    if question is not None and batch is None:
        check_question(question)
        return [_BatchLine(question=question)]
    if batch is not None and question is None:
        return list(read_json_lines(batch, _BatchLine))
    raise InputError("Give either a question or --batch FILE.")


def _print_each(
    lines: list[_BatchLine],
    respond: Callable[[str], Result],
    view: Callable[[Result], RenderableType] | None,
    batched: bool,
) -> None:
    for line in lines:
        result = respond(line.question)
        if batched:
            print_json({"id": line.id} | result.to_dict())
        elif view is None:
            print_json(result.to_dict(), indent=2 if out.is_terminal else None)
        else:
            out.print(view(result), width=min(out.width, _PAGE_WIDTH))
