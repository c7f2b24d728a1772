"""`eval` and `score`."""

from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import out, print_json, say, showing_progress
from hoptrail.cli.options import Json, MaxHops, OwnReader, PresetChoice, Ray, Workers, spread
from hoptrail.cli.tables import ablation_view, answer_scores_view, evaluation_view
from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.eval.derivations import read_derivations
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
    explain: Annotated[bool, typer.Option(help="Explain each answer, and score the explanations.")] = True,
    judge: Annotated[bool, typer.Option("--judge", help="Have models judge the explanations too.")] = False,
    derivations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="R4C's derivations, to compare explanations with.")
    ] = None,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    max_hops: MaxHops = None,
    workers: Workers = 1,
    ray: Ray = None,
) -> None:
    """Run a benchmark, and write its prediction file and the scores."""
    if distractor == (index is not None):
        raise InputError("Give either --index DIR or --distractor.")
    if (judge or derivations) and (retrieval_only or ablation or not explain):
        raise InputError("--judge and --derivations score explanations, which this run would not write.")
    settings = per_worker(Settings.load(preset=preset, reader_model=reader, max_hops=max_hops), workers)
    if ray:  # Ray gives a task one core, and a working folder of its own
        settings, index = settings.model_copy(update={"threads": 1}), index and index.resolve()
    system = System(settings, index, retrieval_only or ablation, explain=explain)
    derived = read_derivations(derivations) if derivations else {}
    with showing_progress() as progress:
        evaluation = Evaluation(
            questions, system, destination, limit, spread(workers, ray), progress, derived, judge
        )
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
