"""Fitting the review model, on the doubts of step and chain models that have not seen the question."""

import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from hoptrail.core.deadline import Deadline
from hoptrail.core.settings import Settings
from hoptrail.pipeline import Loop
from hoptrail.reader.generative import load_scout
from hoptrail.retriever.beam import log_odds
from hoptrail.retriever.candidates import Retriever
from hoptrail.retriever.features.review import REVIEW
from hoptrail.retriever.review import examine
from hoptrail.retriever.scoring import Judge, Reranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.train.chains import TRAINING_HOPS, fold_folder
from hoptrail.train.episodes import Episode
from hoptrail.train.table import Table

# Chosen by cross-validation on the training questions.
REVIEW_OPTIONS = {
    "num_iterations": 200,
    "learning_rate": 0.04,
    "num_leaves": 6,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.6,
    "lambda_l2": 20,
}
# Some rows go without the reader's features, so that the ablation without the reader is a fair one.
_ONE_UNREAD_IN = 4


def review_table(settings: Settings, scratch: Path, episode: Episode) -> Table:
    question, loop = episode.analyzed(settings), _cheap_loop(fold_folder(scratch, episode.fold))
    *_, beam = loop.gather(question, Deadline())
    doubts = []
    if beam.in_doubt:
        reader = load_scout(settings) if zlib.crc32(episode.question.encode()) % _ONE_UNREAD_IN else None
        beam, reading = replace(loop, reader=reader).consult_reader(beam, Retriever(question))
        doubts = examine(beam, reading, load_cross_encoder(settings))
    labels = [doubt.candidate.match.passage.source in episode.gold for doubt in doubts]
    table = Table.of(REVIEW.names, [REVIEW.matrix(doubts)], labels, episode.fold)
    return replace(table, offsets=np.array([log_odds(doubt.prior) for doubt in doubts], dtype=np.float64))


@cache
def _cheap_loop(weights: Path) -> Loop:
    return Loop(Reranker.load(weights), Judge.load(weights), None, None, TRAINING_HOPS)
