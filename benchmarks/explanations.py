"""Three baselines for explanations, which explain a run's answers from that run's evidence."""

import argparse
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from hoptrail.core.answer import Answer
from hoptrail.core.files import read_json_lines
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.eval.derivations import read_derivations
from hoptrail.eval.explanations import EXPLANATION_FIGURES, Judging, figures, summary
from hoptrail.runtime.generator import load_generator
from hoptrail.runtime.models import converted
from hoptrail.runtime.threads import model_threads, per_worker

EVIDENCE, FLAN, BART = "the evidence", "google/flan-t5-base", "facebook/bart-large-cnn"


@dataclass(frozen=True)
class Baseline:
    name: str
    settings: Settings

    def __call__(self, answer: Answer) -> Answer:
        cited = " ".join(f"{e.text.removesuffix('.')} [{n}]." for n, e in enumerate(answer.evidence, 1))
        if self.name == EVIDENCE:
            return replace(answer, explanation=cited, explanation_kind="extractive")
        if self.name == BART:
            text = _summary(" ".join(item.text for item in answer.evidence), self.settings)
        else:
            prompt = (
                f"{cited}\n\nQuestion: {answer.question}\nAnswer: {answer.answer}\n"
                "Explain the answer in one or two short sentences, and cite the numbers of the evidence."
            )
            text = load_generator(FLAN, self.settings).generate(prompt, 80).text
        return replace(answer, explanation=text, explanation_kind="abstractive")


@cache
def _bart(settings: Settings) -> tuple[ctranslate2.Translator, Tokenizer]:
    folder = converted(BART, "generator", settings)
    model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=model_threads(settings))
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))


def _summary(text: str, settings: Settings) -> str:
    """Greedy, and without its usual minimum of 56 tokens. It writes nonsense unless it starts with <s>."""
    model, tokenizer = _bart(settings)
    tokens = tokenizer.encode(text).tokens
    options = {"beam_size": 1, "no_repeat_ngram_size": 3, "max_decoding_length": 80}
    (result,) = model.translate_batch([tokens], [["<s>"]], **options)
    return tokenizer.decode(list(map(tokenizer.token_to_id, result.hypotheses[0]))).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("run", type=Path, help="the folder that `hoptrail eval` wrote for those questions")
    parser.add_argument("--derivations", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    settings, run = per_worker(Settings.load(), arguments.workers), task_map(arguments.workers)
    derivations = read_derivations(arguments.derivations) if arguments.derivations else {}
    results = read_json_lines(arguments.run / "results.jsonl", Answer)
    pairs = [
        (e, a)
        for e, a in zip(read_benchmark(arguments.questions).examples, results, strict=False)
        if a.answer
    ]

    columns = {}
    for name in (EVIDENCE, FLAN, BART):
        answers = list(run(Baseline(name, settings), [answer for _, answer in pairs]))
        plain = (figures(example, a, derivations) for (example, _), a in zip(pairs, answers, strict=True))
        columns[name] = summary(answers, [*plain, *run(Judging(settings), answers)])
    print(f"| {len(pairs)} questions | {' | '.join(columns)} |")
    for figure, label in EXPLANATION_FIGURES.items():
        cells = (
            f"{100 * column[figure]['mean']:.1f}" if figure in column else "" for column in columns.values()
        )
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
