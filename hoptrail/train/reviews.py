"""Fitting the review model, on the doubts of models that have not seen the episode."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from hoptrail.core.deadline import Deadline
from hoptrail.core.settings import Settings
from hoptrail.retriever.beam import log_odds
from hoptrail.retriever.features.review import REVIEW
from hoptrail.retriever.loop import Loop
from hoptrail.retriever.review import examine
from hoptrail.retriever.scoring import ChainScorer, Reranker
from hoptrail.runtime.cross_encoder import load_cross_encoder
from hoptrail.train.chains import TRAINING_HOPS, fold_folder
from hoptrail.train.episodes import Episode
from hoptrail.train.table import Table

# Chosen by cross-validation on the training questions.
REVIEW_OPTIONS = {
    "num_iterations": 400,
    "learning_rate": 0.04,
    "num_leaves": 6,
    "min_data_in_leaf": 80,
    "feature_fraction": 0.6,
    "lambda_l2": 20,
    "extra_trees": True,
    # More relevance may never count against a passage.
    "monotone_constraints": [
        ("relevance" in name) * (-1 if "behind" in name else 1) for name in REVIEW.names
    ],
}


def review_table(settings: Settings, scratch: Path, episode: Episode) -> Table:
    question, loop = episode.analyzed(settings), cheap_loop(scratch, episode.fold)
    *_, beam = loop.gather(question, Deadline())
    doubts = examine(beam, load_cross_encoder(scratch, settings)) if beam.needs_review else []
    labels = [episode.part(doubt.candidate.match.passage) is not None for doubt in doubts]
    table = Table.of(REVIEW.names, [REVIEW.matrix(doubts)], labels, episode.fold)
    return replace(table, offsets=np.array([log_odds(doubt.prior) for doubt in doubts], dtype=np.float64))


@cache
def cheap_loop(scratch: Path, fold: int) -> Loop:
    """The loop without its review, with a step model that has not seen the fold."""
    return Loop(Reranker.load(fold_folder(scratch, fold)), ChainScorer.load(scratch), None, TRAINING_HOPS)
