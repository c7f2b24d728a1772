"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.core.limits import MAX_HOPS
from hoptrail.core.settings import Preset
from hoptrail.core.spreading import RayMap
from hoptrail.core.tasks import TaskMap, task_map

SAMPLE_NOTE = "This uses the sample corpus, which is model-written. Use --index for your own."

Index = Annotated[
    Path | None,
    typer.Option("--index", metavar="DIR", help="The index to search. Default: the sample corpus."),
]
PresetChoice = Annotated[
    Preset | None, typer.Option("--preset", help="The reader's size. Default: accurate.")
]
OwnReader = Annotated[
    str | None,
    typer.Option(
        "--reader",
        metavar="MODEL",
        help="Your own: a seq2seq or extractive model, its folder, or an OpenAI-compatible server's address.",
    ),
]
Embedder = Annotated[
    str | None,
    typer.Option(
        "--embedder",
        metavar="NAME",
        help="For vectors: `static`, a sentence transformer or its folder, or `auto` to go by the amount of "
        "text. Default: the index's own choice, or auto.",
    ),
]
MaxHops = Annotated[
    int | None,
    typer.Option("--max-hops", metavar="N", help=f"The longest chain, up to {MAX_HOPS}. Default: 4."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Workers = Annotated[int, typer.Option("--workers", metavar="N", min=1, help="Processes to share the work.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
Ray = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="Share the work over a Ray cluster, such as `auto`."),
]


def spread(workers: int, ray: str | None) -> TaskMap:
    return RayMap(ray) if ray else task_map(workers)
