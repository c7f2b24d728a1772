"""The `train` commands."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from hoptrail.cli.console import done, showing_progress
from hoptrail.cli.options import PresetChoice, Seed, Workers
from hoptrail.core.settings import PRESET_READERS, Preset, Settings
from hoptrail.core.tasks import task_map
from hoptrail.eval.derivations import read_derivations
from hoptrail.eval.examples import Example
from hoptrail.reader.condenser import load_condenser
from hoptrail.runtime.threads import per_worker
from hoptrail.train import courses
from hoptrail.train.adapter import AdapterTraining
from hoptrail.train.evidence import refit_evidence
from hoptrail.train.fit import Training, labelled_examples
from hoptrail.train.summaries.lessons import LessonMaker, Restating

Benchmarks = Annotated[
    list[Path],
    typer.Argument(metavar="FILE...", help="Training splits of HotpotQA, 2Wiki, MuSiQue or SQuAD."),
]


class WeightsByDefault(TyperGroup):
    """`train FILE...` is `train weights FILE...`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["weights", *args])


def weights(
    benchmarks: Benchmarks,
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the weights.")],
    haystack: Annotated[
        list[Path] | None, typer.Option(metavar="SOURCE", help="More passages to search among. Repeatable.")
    ] = None,
    documents: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Questions over real documents. Repeatable.")
    ] = None,
    loop_only: Annotated[
        bool, typer.Option("--loop-only", help="Fit the retriever's weights, and copy the others.")
    ] = False,
    tune: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Questions to check the verifier's calibration on.")
    ] = None,
    episodes: Annotated[int, typer.Option(min=1, help="Searches to learn from, for each file.")] = 2200,
    readings: Annotated[int, typer.Option(min=1, help="Questions that the preset's reader reads.")] = 430,
    seed: Seed = 0,
    workers: Workers = 1,
) -> None:
    """Fit every weight that Hoptrail ships. This is what `train FILE...` does."""
    with showing_progress() as progress:
        training = Training(Settings.load(), episodes, readings, seed, workers, progress)
        training.fit(benchmarks, documents or [], haystack or [], tune, destination, loop_only)
    done(f"Wrote the weights to {destination}. Set HOPTRAIL_WEIGHTS_DIR to that folder to use them.")


def evidence(
    benchmarks: Benchmarks,
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the weights.")],
    seed: Seed = 0,
) -> None:
    """Fit only the evidence models. The other weights are copied, so that the folder is whole."""
    with showing_progress() as progress:
        refit_evidence(_examples(benchmarks), Settings.load(), seed, progress, destination)
    done(f"Wrote the weights to {destination}. Set HOPTRAIL_WEIGHTS_DIR to that folder to use them.")


def reader(
    benchmarks: Benchmarks,
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the adapter.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A seq2seq model or its folder. Default: the preset's.")
    ] = None,
    preset: PresetChoice = None,
    lessons: Annotated[
        list[courses.Questions] | None,
        typer.Option(help="A kind of question to learn from. Repeatable. Default: multi-hop and one-hop."),
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, help="Batches of eight. Default: one pass.")] = None,
    seed: Seed = 0,
) -> None:
    """Fit a LoRA adapter to the generative reader. After a kill, the same command resumes."""
    settings = Settings.load(preset=preset)
    with showing_progress() as progress:
        training = AdapterTraining(settings, model or PRESET_READERS[settings.preset], steps, seed, progress)
        training.fit(
            courses.reading(
                _examples(benchmarks), lessons or courses.AS_GIVEN, seed, load_condenser(settings)
            ),
            destination,
        )
    done(f"Wrote the adapter to {destination}. Set HOPTRAIL_ADAPTER to that folder, or give it as --reader.")


def summarizer(
    benchmarks: Benchmarks,
    destination: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write the adapter.")],
    derivations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="R4C's derivations of the HotpotQA questions.")
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME", help="A T5 model or its folder.")] = PRESET_READERS[
        Preset.FAST
    ],
    steps: Annotated[int | None, typer.Option(min=1, help="Batches of eight. Default: one pass.")] = None,
    seed: Seed = 0,
    workers: Workers = 1,
) -> None:
    """Fit the adapter that writes and checks explanations. After a kill, the same command resumes."""
    settings, derived = Settings.load(), read_derivations(derivations) if derivations else {}
    with showing_progress() as progress:
        maker = LessonMaker(Restating(per_worker(settings, workers)), seed, task_map(workers), progress)
        course = courses.summarizing(_examples(benchmarks), derived, maker)
        AdapterTraining(settings, model, steps, seed, progress).fit(course, destination)
    done(f"Wrote the adapter to {destination}. Set HOPTRAIL_SUMMARIZER to that folder to use it.")


def _examples(benchmarks: list[Path]) -> list[Example]:
    return [example for path in benchmarks for example in labelled_examples(path)]
