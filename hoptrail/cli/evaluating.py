"""`eval`, `score`, `compare` and `probe`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hoptrail.cli.console import out, print_json, say, showing_progress
from hoptrail.cli.options import Json, MaxHops, OwnReader, PresetChoice, Ray, Seed, Workers, spread
from hoptrail.cli.tables import ablation_view, comparison_view, evaluation_view, probe_view
from hoptrail.core.errors import InputError
from hoptrail.core.limits import DEFAULT_TOP, MAX_TOP
from hoptrail.core.settings import EvidenceModel, Settings
from hoptrail.eval import comparison
from hoptrail.eval.derivations import read_derivations
from hoptrail.eval.evaluation import Evaluation
from hoptrail.eval.folder import REPORT, RunFolder
from hoptrail.eval.named import QUESTION_FILES, local_questions
from hoptrail.eval.probes.consistency import CONSISTENCY
from hoptrail.eval.probes.dates import DATES
from hoptrail.eval.probes.shortcuts import SHORTCUTS
from hoptrail.eval.run import Run
from hoptrail.eval.scoring import score_file
from hoptrail.eval.system import System
from hoptrail.runtime.threads import per_worker

_QUESTIONS = typer.Argument(metavar="QUESTIONS", help=f"A file, or one of {', '.join(QUESTION_FILES)}.")

Out = Annotated[
    Path, typer.Option("--out", metavar="DIR", help="Where to write. A run that is there resumes.")
]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, help="Take only the first N questions.")]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the results that --out holds.")]
Evidence = Annotated[
    EvidenceModel | None, typer.Option(help="What picks the supporting facts. Default: trees.")
]


class ProbeName(StrEnum):
    DATES = "dates"
    CONSISTENCY = "consistency"
    SHORTCUTS = "shortcuts"


_PROBES = {ProbeName.DATES: DATES, ProbeName.CONSISTENCY: CONSISTENCY, ProbeName.SHORTCUTS: SHORTCUTS}


def evaluate(
    destination: Out,
    questions: Annotated[Path | None, _QUESTIONS] = None,
    index: Annotated[Path | None, typer.Option(metavar="DIR", help="The index to search.")] = None,
    distractor: Annotated[
        bool, typer.Option("--distractor", help="Search each question's own paragraphs.")
    ] = False,
    chains: Annotated[Path | None, typer.Option(metavar="RUN", help="Read that run's chains again.")] = None,
    limit: Limit = None,
    retrieval_only: Annotated[bool, typer.Option("--retrieval-only", help="Score the search alone.")] = False,
    ablation: Annotated[bool, typer.Option("--ablation", help="Score each part of the search.")] = False,
    explain: Annotated[bool, typer.Option(help="Explain each answer, and score the explanations.")] = True,
    abstain: Annotated[
        bool | None, typer.Option(help="Default: if some questions have no answer, or name their documents.")
    ] = None,
    judge: Annotated[bool, typer.Option("--judge", help="Have models judge the explanations too.")] = False,
    derivations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="R4C's derivations, to compare explanations with.")
    ] = None,
    top: Annotated[
        int, typer.Option(metavar="K", min=DEFAULT_TOP, max=MAX_TOP, help="Passages to rank.")
    ] = DEFAULT_TOP,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    evidence: Evidence = None,
    max_hops: MaxHops = None,
    seed: Seed = 0,
    restart: Restart = False,
    workers: Workers = 1,
    ray: Ray = None,
) -> None:
    """Run a benchmark, and write its prediction file, its scores and a report."""
    if [index is not None, distractor, chains is not None].count(True) != 1:
        raise InputError("Give either --index DIR or --distractor, or else --chains RUN.")
    if (judge or derivations) and (retrieval_only or ablation or not explain):
        raise InputError("--judge and --derivations score explanations, which this run would not write.")
    if chains and (retrieval_only or ablation or max_hops or top != DEFAULT_TOP):
        raise InputError("--chains only reads, so it takes no option of the search.")
    if saved := RunFolder(chains) if chains else None:
        recorded = Path(saved.record()["questions"]["path"])
        questions, limit = questions or recorded, limit or saved.count()
    if questions is None:
        raise InputError("Name a file of questions.")
    settings = Settings.load(preset=preset, reader_model=reader, evidence=evidence, max_hops=max_hops)
    system = System(
        per_worker(settings, workers), index, retrieval_only or ablation, explain=explain, top=top
    )
    if ray:  # Ray gives a task one core, and a working folder of its own
        system = replace(
            system,
            settings=settings.model_copy(update={"threads": 1}),
            index=index and index.expanduser().resolve(),
        )
    derived = read_derivations(derivations) if derivations else {}
    with showing_progress() as progress:
        run = Run(system, RunFolder(destination), spread(workers, ray), progress, seed, restart, saved)
        evaluation = Evaluation(
            local_questions(questions, settings, progress), run, limit, abstain, derived, judge
        )
        scores = evaluation.ablation() if ablation else evaluation.scores()
    out.print(ablation_view(scores) if ablation else evaluation_view(scores))
    say(
        f"Wrote the results to {destination}."
        + ("" if ablation else f" Open {destination / REPORT} to browse them.")
    )


def score(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="A benchmark's questions, with their labels.")],
    predictions: Annotated[Path, typer.Argument(metavar="PREDICTIONS", help="Its prediction file.")],
    json: Json = False,
    seed: Seed = 0,
) -> None:
    """Score a prediction file by its benchmark's own rules."""
    with showing_progress() as progress:
        scores, official = score_file(local_questions(gold, Settings.load(), progress), predictions, seed)
    if json:
        print_json(official, indent=2)
    else:
        out.print(evaluation_view(scores))


def compare(
    first: Annotated[Path, typer.Argument(metavar="RUN_A", help="The --out of an `eval`.")],
    second: Annotated[Path, typer.Argument(metavar="RUN_B", help="Another, on the same questions.")],
    json: Json = False,
    seed: Seed = 0,
) -> None:
    """Test whether two runs differ by more than chance."""
    table = comparison.compare(RunFolder(first), RunFolder(second), seed)
    if json:
        print_json(table, indent=2)
    else:
        out.print(comparison_view(table))


def probe(
    name: Annotated[ProbeName, typer.Argument(metavar="PROBE", help="dates, consistency or shortcuts.")],
    questions: Annotated[Path, _QUESTIONS],
    destination: Out,
    limit: Limit = None,
    json: Json = False,
    preset: PresetChoice = None,
    reader: OwnReader = None,
    seed: Seed = 0,
    restart: Restart = False,
    workers: Workers = 1,
) -> None:
    """Ask questions that are derived from a benchmark's, each against its own paragraphs."""
    settings = per_worker(Settings.load(preset=preset, reader_model=reader), workers)
    with showing_progress() as progress:
        run = Run(
            System(settings, None, explain=False),
            RunFolder(destination),
            spread(workers, None),
            progress,
            seed,
            restart,
        )
        scores = _PROBES[name].scores(local_questions(questions, settings, progress), run, limit)
    if json:
        print_json(scores, indent=2)
    else:
        out.print(probe_view(scores))
