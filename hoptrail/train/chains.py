"""Fitting the chain model, on the beams of step models that have not seen the question."""

from functools import cache
from pathlib import Path

from hoptrail.core.settings import Settings
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.candidates import Retriever
from hoptrail.retriever.features.chain import CHAIN_NAMES, chain_rows
from hoptrail.retriever.scoring import Reranker, to_judge
from hoptrail.train.episodes import Episode
from hoptrail.train.table import Table

CHAIN_OPTIONS = {
    "num_iterations": 300,
    "learning_rate": 0.04,
    "num_leaves": 24,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.5,
    "lambda_l2": 20,
    "max_bin": 127,
}
TRAINING_HOPS = 5

_reranker = cache(Reranker.load)


def fold_folder(scratch: Path, fold: int) -> Path:
    """Where the weights that were fitted without a fold are kept."""
    return scratch / f"without-fold-{fold}"


def chain_table(settings: Settings, scratch: Path, episode: Episode) -> Table:
    """Every chain that the loop would judge. The lack of a good next step stands in for the judgement."""
    question, reranker = episode.analyzed(settings), _reranker(fold_folder(scratch, episode.fold))
    retriever, beam = Retriever(question), Beam.start(question)
    blocks, labels = [], []
    while not beam.settled and beam.hops < TRAINING_HOPS:
        candidates = [retriever.propose(chain, brief=beam.is_long_shot(chain)) for chain in beam.open]
        beam = reranker.extend(beam, beam.hops + 1, candidates)
        if chains := to_judge(beam):
            blocks.append(chain_rows(chains, beam))
            labels += [episode.is_whole(chain.passages) for chain in chains]
            beam = beam.judged({c: c.probability * (1 - beam.next_steps.get(c, 1)) for c in chains})
    return Table.of(CHAIN_NAMES, blocks, labels, episode.fold)
