"""`eval` and `score`."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import out, print_json, say, showing_progress
from hoptrail.cli.options import Json, MaxHops, OwnReader, PresetChoice, Workers
from hoptrail.cli.tables import ablation_view, answer_scores_view, evaluation_view
from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.eval.run import Evaluation, score_file
from hoptrail.eval.system import System
from hoptrail.runtime.threads import per_worker


def evaluate(
    questions: Annotated[
        Path, typer.Argument(metavar="QUESTIONS", help="A benchmark's file, plain or gzipped.")
    ],
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the results.")],
    index: Annotated[Path | None, typer.Option(metavar="DIR", help="The index to search.")] = None,
    distractor: Annotated[
        bool, typer.Option("--distractor", help="Search each question's own paragraphs.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Run only the first N questions.")
    ] = None,
    retrieval_only: Annotated[bool, typer.Option("--retrieval-only", help="Score the search alone.")] = False,
    ablation: Annotated[bool, typer.Option("--ablation", help="Score each part of the search.")] = False,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    max_hops: MaxHops = None,
    workers: Workers = 1,
) -> None:
    """Run a benchmark, and write its prediction file and the scores."""
    if distractor == (index is not None):
        raise InputError("Give either --index DIR or --distractor.")
    settings = per_worker(Settings.load(preset=preset, reader_model=reader, max_hops=max_hops), workers)
    system = System(settings, index, retrieval_only or ablation)
    with showing_progress() as progress:
        evaluation = Evaluation(questions, system, destination, limit, task_map(workers), progress)
        scores = evaluation.ablation() if ablation else evaluation.scores()
    out.print(ablation_view(scores) if ablation else evaluation_view(scores))
    say(f"Wrote the results to {destination}.")


def score(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="HotpotQA's questions, with their labels.")],
    predictions: Annotated[Path, typer.Argument(metavar="PREDICTIONS", help="A prediction file.")],
    json: Json = False,
) -> None:
    """Score a prediction file as HotpotQA's official scorer does."""
    scores = score_file(gold, predictions)
    if json:
        print_json(scores, indent=2)
    else:
        out.print(answer_scores_view(scores))
