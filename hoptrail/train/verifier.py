"""The verifier's examples: questions and their near misses, put through the code that answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import cycle
from math import ceil, nan
from pathlib import Path

import numpy as np

from hoptrail.core.deadline import Deadline
from hoptrail.core.limits import DEFAULT_TOP
from hoptrail.core.settings import Preset, Settings
from hoptrail.core.subjects import mentions
from hoptrail.core.trail import Retrieval
from hoptrail.eval.answers import best_overlap
from hoptrail.eval.documents import is_right
from hoptrail.eval.examples import Example
from hoptrail.eval.retrieval import is_relevant
from hoptrail.prediction import Predictor
from hoptrail.question.analysis import analyze
from hoptrail.question.rewriting import rewritten
from hoptrail.reader.candidates import AnswerCandidate
from hoptrail.reader.features import VERIFIER
from hoptrail.reader.loading import load_readers
from hoptrail.reader.readings import Source
from hoptrail.reader.verifier import Prediction, prior_log_odds
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.question import Question
from hoptrail.retriever.results import retrieval
from hoptrail.retriever.review import CrossEncoderReranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.runtime.trees import Matrix
from hoptrail.train import near_misses
from hoptrail.train.episodes import Episode
from hoptrail.train.reviews import cheap_loop
from hoptrail.train.table import Table

_FOR = """answerability probability word_probability main_agreement span_support last_hop_span_support
    mean_support earlier_agreement span_margin computed_margin fit_of_cells chain_confidence weakest_passage
    fits_answer_type any_chain bridged last_hop_margin least_named mean_named linked_passages
    operands_found"""
_AGAINST = """chain_rank unexplained missing_share missing_from_sentence rarest_missing missing_name
    other_modifier ungrounded echoes_question is_step_answer span_support_behind_best mean_support_behind_best
    earlier_rival missing_everywhere unfounded_step stray_passage broken_names stops_short is_bare_year"""
# Chosen by cross-validation on the training questions. The constraints carry over to unfamiliar documents.
VERIFIER_OPTIONS = {
    "objective": "cross_entropy",
    "num_iterations": 700,
    "learning_rate": 0.04,
    "extra_trees": True,
    "num_leaves": 10,
    "min_data_in_leaf": 40,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
    "monotone_constraints": [(name in _FOR.split()) - (name in _AGAINST.split()) for name in VERIFIER.names],
}

_OF_FLAN_ALONE = ("answerability", "probability", "word_probability", "mean_support")
_OWN_READER_WEIGHT, _PLAUSIBLE_ABOVE = 0.3, 0.55
# At full weight, they make the verifier too doubtful of ordinary questions.
_NEAR_MISS_WEIGHT = 0.5
# A chain that lacks a passage is hard to tell from a whole one, and is learned only at a great weight.
# The offset, which answering leaves out, corrects for that. Chosen on HotpotQA's tuning questions.
_MULTI_HOP_NEAR_MISS_WEIGHT, _MULTI_HOP_LOG_ODDS = 3, -1.5
_PRESET_WEIGHTS = {Preset.ACCURATE: 2, Preset.FAST: 1}


class NearMiss(Enum):
    PASSAGE = auto()
    SENTENCE = auto()
    KEY_WORD = auto()
    QUESTION_WORD = auto()


_NEAR_MISS_SHARES = {NearMiss.PASSAGE: 0.2, NearMiss.SENTENCE: 0.2, NearMiss.KEY_WORD: 0.3}


@dataclass(frozen=True)
class TrainingQuestion:
    episode: Episode
    over_documents: Example | None = None
    """Its labels, if it is scored as questions over documents are, and not by F1."""
    preset: Preset = Preset.ACCURATE
    near_miss: NearMiss | None = None

    @property
    def is_multi_hop(self) -> bool:
        return len(self.episode.gold) > 1

    @property
    def weight(self) -> float:
        of_near_miss = _MULTI_HOP_NEAR_MISS_WEIGHT if self.is_multi_hop else _NEAR_MISS_WEIGHT
        return _PRESET_WEIGHTS[self.preset] * (of_near_miss if self.near_miss else 1)

    def label(self, candidate: AnswerCandidate) -> float:
        text, example = candidate.reading.text or "", self.over_documents
        if self.near_miss is NearMiss.QUESTION_WORD:  # another answer may well be right
            return 0 if best_overlap(text, self.episode.answers).f1 else nan
        if self.near_miss:
            return 0
        if example is None and candidate.is_sentence:
            example = Example("", self.episode.question, self.episode.answers, (), ())
        return is_right(example, text) if example else best_overlap(text, self.episode.answers).f1


def with_near_misses(questions: Sequence[TrainingQuestion]) -> Iterator[TrainingQuestion]:
    yield from questions
    answerable, start = [question for question in questions if any(question.episode.answers)], 0
    for kind, share in _NEAR_MISS_SHARES.items():
        end = start + ceil(share * len(answerable))
        yield from (replace(question, near_miss=kind) for question in answerable[start:end])
        start = end


def drills(
    episodes: Sequence[Episode], others: Sequence[TrainingQuestion], count: int
) -> Iterator[TrainingQuestion]:
    """Yield more near misses of chains, short questions and claims, for the small generator to read."""
    for episode in [e for e in episodes if any(e.answers) and len(e.gold) > 1][:count]:
        yield TrainingQuestion(episode, preset=Preset.FAST)
        yield TrainingQuestion(episode, preset=Preset.FAST, near_miss=NearMiss.PASSAGE)
    short = [e for e in episodes if any(e.answers) and near_misses.is_short(e.question)][:count]
    for episode, kind in zip(short, cycle([None, NearMiss.PASSAGE, None, NearMiss.QUESTION_WORD])):
        yield TrainingQuestion(episode, preset=Preset.FAST, near_miss=kind)
        yield TrainingQuestion(episode, preset=Preset.FAST, near_miss=NearMiss.KEY_WORD)
    claims = (q for q in others if q.over_documents and q.episode.answers[0] in ("yes", "no"))
    yield from (replace(claim, preset=Preset.FAST, near_miss=NearMiss.SENTENCE) for claim in claims)


def verifier_table(settings: Settings, scratch: Path, asked: TrainingQuestion) -> Table:
    return read_table(settings, scratch, asked, retrieved(settings, scratch, asked))


def retrieved(settings: Settings, scratch: Path, asked: TrainingQuestion) -> Retrieval | None:
    """Search with models that have not seen the question. Return None if its near miss cannot be made."""
    reranker = CrossEncoderReranker.load(scratch, load_cross_encoder(scratch, settings))
    loop = replace(cheap_loop(scratch, asked.episode.fold), reviewer=reranker)
    question = replace(asked.episode, question=rewritten(asked.episode.question, ())).analyzed(settings)
    *_, beam = loop.gather(question, Deadline())
    if not asked.near_miss:
        return retrieval(question.text, beam, DEFAULT_TOP)
    if not (changed := _near_miss(asked, beam)):
        return None
    *_, beam = loop.gather(changed, Deadline())
    return retrieval(changed.text, beam, DEFAULT_TOP)


def read_table(settings: Settings, scratch: Path, asked: TrainingQuestion, found: Retrieval | None) -> Table:
    recorder = _Recorder()
    if found:
        readers = load_readers(settings.model_copy(update={"weights_dir": scratch, "preset": asked.preset}))
        Predictor(readers, recorder.score).predict(analyze(found.result.question), found, Deadline())
    labels = list(map(asked.label, recorder.seen))
    table = Table.of(VERIFIER.names, recorder.blocks, labels, asked.episode.fold)
    offset = _MULTI_HOP_LOG_ODDS if asked.is_multi_hop else 0
    table = replace(table, weights=table.weights * asked.weight, offsets=table.offsets + offset)
    return table.where(~np.isnan(table.labels))


def for_fitting(table: Table) -> Table:
    """Add the priors, and the main reader's answers again as a user's own reader would give them."""
    column = table.names.index
    is_checked = ~np.isnan(table.rows[:, column("span_margin")])
    own = table.where(is_checked & (table.rows[:, column("main_agreement")] == 1))
    own.rows[:, [at for at, name in enumerate(table.names) if name.startswith(_OF_FLAN_ALONE)]] = np.nan
    own = replace(own, weights=own.weights * _OWN_READER_WEIGHT)
    # Flan-T5 seldom answers from memory, and a chat model often does.
    remembered = own.where(own.rows[:, column("is_yes_or_no")] == 0)
    remembered.rows[:, column("ungrounded")] = 1
    remembered.rows[:, column("span_support")] = 0
    whole = Table.joined([table, own, replace(remembered, labels=0 * remembered.labels)])
    return replace(whole, offsets=whole.offsets + prior_log_odds(whole.rows))


def _near_miss(asked: TrainingQuestion, beam: Beam) -> Question | None:
    question, answer, example = beam.best.question, asked.episode.answers[0], asked.over_documents
    found = [match.passage for match, _ in beam.ranking[:DEFAULT_TOP]]
    if answer in ("yes", "no") and example:
        return near_misses.without_claim(question, found)
    if asked.near_miss is NearMiss.PASSAGE:
        telling = near_misses.numbers_from(question.lexicon.corpus, asked.episode.telling)
        for match in beam.seen if example else ():
            if example and (is_relevant(match.passage, example) or any(mentions(answer, match.passage.text))):
                telling.append(match.number)
        return near_misses.without_passages(question, telling) if telling else None
    if analyze(question.text).is_side_by_side:
        return None
    if asked.near_miss is NearMiss.SENTENCE:
        return None if any(p.row for p in found) else near_misses.without_answer(question, found, answer)
    if asked.near_miss is NearMiss.KEY_WORD:
        return near_misses.with_other_key_word(question, beam.best.passages)
    return near_misses.with_other_question_word(question)


@dataclass
class _Recorder:
    """Stands in for the verifier. It always asks for second opinions, and stops at a plausible answer."""

    blocks: list[Matrix] = field(default_factory=list)
    seen: list[AnswerCandidate] = field(default_factory=list)

    def score(self, candidates: Sequence[AnswerCandidate]) -> list[Prediction]:
        self.blocks.append(VERIFIER.matrix(candidates))
        self.seen += candidates
        return [Prediction(candidate, _prior(candidate)) for candidate in candidates]


def _prior(candidate: AnswerCandidate) -> float:
    reading, chain = candidate.core, candidate.chain
    if Source.COMPUTED in chain.readings:
        return 1
    chance = (reading.answerability or 0) * reading.confidence * chain.trail.confidence**0.25
    return bool(chain.margins) and chance > _PLAUSIBLE_ABOVE
