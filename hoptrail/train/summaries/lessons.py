"""From labelled questions to the prompts and targets that teach a model to write facts and to check them."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice

from hoptrail.core.answer import Evidence, Value
from hoptrail.core.passage import Passage
from hoptrail.core.settings import PRESET_READERS, Preset, Settings
from hoptrail.core.subjects import mentions
from hoptrail.core.tasks import Progress, TaskMap, tracked
from hoptrail.core.text import terms, words
from hoptrail.eval.derivations import Derivation
from hoptrail.eval.examples import RELATION_MARK, Example
from hoptrail.index.documents import Document
from hoptrail.runtime.generator import load_generator
from hoptrail.summarizer.check import Claim, claims
from hoptrail.summarizer.facts import NO, YES, Fact, checking_prompt, parsed, writing_prompt, written
from hoptrail.summarizer.outline import HopEvidence, outline
from hoptrail.train.adapter import TrainingExample
from hoptrail.train.summaries.corruptions import corruptions
from hoptrail.train.summaries.derivations import derived
from hoptrail.train.summaries.statements import said, split, statement_prompt

_MOST_OF_ONE_PROPERTY = 130
_MOST_STATEMENTS = 1600
_STATEMENTS_AT_ONCE = 16
_ANSWER_WORDS = 12
_TARGETS_OF_A_HOP = 2
# An abstention has no answer to mention, and often no bridge.
_UNPROMPTED_SHARE = 0.08


@dataclass(frozen=True, slots=True)
class Hop:
    question: str
    point: HopEvidence


@dataclass(frozen=True)
class Restating:
    """Has Flan-T5 large make each question and its answer one statement. Base only repeats the question."""

    settings: Settings

    def __call__(self, steps: Sequence[Example]) -> list[str]:
        model = load_generator(PRESET_READERS[Preset.ACCURATE], self.settings)
        outputs = model.generate_each([statement_prompt(s.question, s.answers[0]) for s in steps], 48)
        return [best.text for (best,) in outputs]


@dataclass(frozen=True)
class LessonMaker:
    restating: Restating
    seed: int
    run: TaskMap
    progress: Progress

    def lessons(
        self, examples: Sequence[Example], derivations: Mapping[str, Sequence[Derivation]]
    ) -> list[TrainingExample]:
        chance = random.Random(self.seed)
        versions: list[tuple[Hop, list[list[Fact]]]] = []
        steps: list[tuple[Hop, Example]] = []
        for example in chance.sample(examples, len(examples)):
            for hop, step in _hops(example):
                if example.id in derivations:
                    versions.append((hop, list(derived(hop.point, derivations[example.id]))))
                elif step:
                    steps.append((hop, step))
        versions += [
            (hop, [facts]) for hop, facts in (*_from_properties(steps), *self._from_questions(steps))
        ]
        targets = [(hop.question, found) for hop, options in versions for found in _best(hop, options)]
        return [*_writing(targets, chance), *_checking([c for _, found in targets for c in found], chance)]

    def _from_questions(self, steps: Sequence[tuple[Hop, Example]]) -> Iterator[tuple[Hop, list[Fact]]]:
        asked = [
            (hop, step)
            for hop, step in steps
            if RELATION_MARK not in step.question
            if len(_unstated(step.question, hop.point)) <= 1 and len(step.answers[0].split()) <= _ANSWER_WORDS
        ]
        # Steps of longer questions are the scarcer kind.
        asked = sorted(asked, key=lambda entry: entry[0].question == entry[1].question)[:_MOST_STATEMENTS]
        statements = chain.from_iterable(self.run(self.restating, _batches(step for _, step in asked)))
        for (hop, step), text in zip(
            asked, tracked(statements, self.progress, "Statements", len(asked)), strict=True
        ):
            if fact := split(text, step.answers[0]):
                yield hop, parsed(written([fact]), hop.point.text)


def _from_properties(steps: Sequence[tuple[Hop, Example]]) -> Iterator[tuple[Hop, list[Fact]]]:
    used: Counter[str] = Counter()
    for hop, step in steps:
        owner, _, name = step.question.partition(RELATION_MARK)
        if used[name] < _MOST_OF_ONE_PROPERTY and (fact := said(hop.point, owner, name, step.answers[0])):
            used[name] += 1
            yield hop, [fact]


def _batches(steps: Iterable[Example]) -> Iterator[list[Example]]:
    remaining = iter(steps)
    return iter(lambda: list(islice(remaining, _STATEMENTS_AT_ONCE)), [])


def _hops(example: Example) -> Iterator[tuple[Hop, Example | None]]:
    """Each hop as the summarizer would see it after a right answer, with the step that it answers."""
    passages = {gold: next(Document.of(gold.title, gold.text).passages(), None) for gold in example.gold}
    found = [passage for passage in passages.values() if passage]
    one_hop = (example,) if len(example.gold) == 1 else ()
    steps = {p.id: step for step in example.steps or one_hop if (p := passages[step.gold[0]])}
    evidence = [
        Evidence(p.id, p.title, at, p.sentence(at), *p.sentences[at], None, None, None)
        for p in found
        for at in _supporting(p, example, steps.get(p.id))
    ]
    plain = outline(example.question, example.answers[0], found, evidence)
    # A comparison is computed from values, which the summarizer is then told of.
    values = [Value("", "", step.answers[0], id, 0, 0) for id, step in steps.items() if plain.concluded]
    for point in outline(example.question, example.answers[0], found, evidence, values).points:
        yield Hop(example.question, point), steps.get(point.passage.id)


def _supporting(passage: Passage, example: Example, step: Example | None) -> list[int]:
    numbers = range(len(passage.sentences))
    if example.facts or not step:
        return [at for at in numbers if (passage.title, at) in example.facts and passage.sentence(at)]
    stating = [at for at in numbers if any(mentions(step.answers[0], passage.sentence(at)))]
    asked = set(terms(step.question))
    return sorted(stating, key=lambda at: -len(asked.intersection(terms(passage.sentence(at)))))[:1]


def _unstated(text: str, point: HopEvidence) -> set[str]:
    return set(terms(text)) - set(terms(f"{point.passage.heading} {point.text}"))


def _best(hop: Hop, versions: Sequence[Sequence[Fact]]) -> list[list[Claim]]:
    """The versions that pass the check and keep to the hop's words, the most telling for their length."""
    point, asked = hop.point, set(terms(hop.question))
    faithful = [[fact for fact in facts if len(_unstated(fact.text, point)) <= 1] for facts in versions]
    parts = dict.fromkeys(part for facts in faithful for size in (1, 2) for part in combinations(facts, size))

    def worth(found: Sequence[Claim]) -> float:
        text = " ".join(claim.fact.text for claim in found)
        return len(asked.intersection(terms(text))) - 0.3 * len(words(text)) - len(_unstated(text, point))

    passing = sorted(
        filter(None, (claims(part, point, hop.question) for part in parts)), key=worth, reverse=True
    )
    return [found for found in passing if worth(found) >= worth(passing[0]) - 1][:_TARGETS_OF_A_HOP]


def _writing(
    targets: Sequence[tuple[str, Sequence[Claim]]], chance: random.Random
) -> Iterator[TrainingExample]:
    for question, found in targets:
        point = found[0].point
        point = replace(point, required_entities=[]) if chance.random() < _UNPROMPTED_SHARE else point
        yield writing_prompt(question, point), written([claim.fact for claim in found])


def _checking(true: Sequence[Claim], chance: random.Random) -> Iterator[TrainingExample]:
    """As many false facts as true ones, and about as many of both as there are lessons in writing."""
    distinct = list({(claim.premise, claim.fact): claim for claim in true}.values())
    relations = [claim.fact.relation for claim in distinct]
    false = [
        entry
        for claim in distinct
        for entry in corruptions(claim, chance.sample(relations, min(50, len(relations))), chance)
    ]
    each = min(len(false), len(distinct) // 2)
    yield from ((checking_prompt(claim.premise, claim.fact), YES) for claim in chance.sample(distinct, each))
    for premise, fact in chance.sample(false, each):
        yield checking_prompt(premise, fact), NO
