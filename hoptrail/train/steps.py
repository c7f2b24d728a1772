"""Fitting the step model, on the candidates of chains that are right so far."""

from collections.abc import Iterator

import numpy as np

from hoptrail.core.settings import Settings
from hoptrail.retriever.candidates import Retriever
from hoptrail.retriever.chain import Candidate, Chain, Step
from hoptrail.retriever.features.step import STEP_NAMES, step_rows
from hoptrail.runtime.trees import Trees
from hoptrail.train.episodes import Episode
from hoptrail.train.table import Table

# Chosen by cross-validation on the training questions.
STEP_OPTIONS = {
    "num_iterations": 400,
    "learning_rate": 0.06,
    "num_leaves": 63,
    "min_data_in_leaf": 60,
    "feature_fraction": 0.4,
    "lambda_l2": 20,
    "max_bin": 63,
}
_PILOT_OPTIONS = STEP_OPTIONS | {"num_iterations": 40, "learning_rate": 0.25}
_PILOT_SHARE, _EASY_SHARE, _HARD_PROBABILITY = 0.1, 0.04, 0.01
_MOST_PREFIXES = 7


def step_table(settings: Settings, episode: Episode) -> Table:
    question = episode.analyzed(settings)
    proposals = list(_proposals(Retriever(question), Chain(question), episode, set()))
    labels = [_is_needed(c, episode) for candidates in proposals for c in candidates]
    return Table.of(STEP_NAMES, [step_rows(candidates) for candidates in proposals], labels, episode.fold)


def without_easy_negatives(table: Table, seed: int, threads: int) -> Table:
    """Nearly all candidates are plainly wrong. A weighted sample of those teaches as much, far sooner."""
    rng = np.random.default_rng(seed)
    pilot: Trees = table.sampled(np.where(table.labels, 1, _PILOT_SHARE), rng).fit(
        _PILOT_OPTIONS, seed, threads
    )
    chances = np.clip(pilot.predict(table.rows) / _HARD_PROBABILITY, _EASY_SHARE, 1)
    return table.sampled(np.where(table.labels, 1, chances), rng)


def _proposals(
    retriever: Retriever, chain: Chain, episode: Episode, visited: set[frozenset[int]]
) -> Iterator[list[Candidate]]:
    """Depth first, so that the whole gold chain, after which every candidate is wrong, is always reached."""
    if chain.numbers in visited or len(visited) >= _MOST_PREFIXES:
        return
    visited.add(chain.numbers)
    if candidates := retriever.propose(chain):
        yield candidates
    for candidate in candidates:
        if _is_needed(candidate, episode):
            yield from _proposals(retriever, chain.extended(Step(candidate, 1, 0)), episode, visited)


def _is_needed(candidate: Candidate, episode: Episode) -> bool:
    return episode.part(candidate.match.passage) not in (None, *map(episode.part, candidate.chain.passages))
