"""Tuning the cross-encoder on the passages that the loop confuses with the right ones."""

import math
import random
from collections.abc import Sequence
from pathlib import Path

from hoptrail.core.deadline import Deadline
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress, tracked
from hoptrail.retriever.doubts import doubtful
from hoptrail.retriever.review import query_passage_pairs
from hoptrail.runtime.cross_encoder import CROSS_ENCODER
from hoptrail.train.adapter import learning_rate
from hoptrail.train.episodes import Episode
from hoptrail.train.reviews import cheap_loop

Group = list[tuple[str, str]]
"""Queries with passages. The first pair is relevant, and the rest are not."""

_NEGATIVES, _BATCH, _PEAK_RATE = 3, 6, 6e-4


def hard_negatives(settings: Settings, scratch: Path, episode: Episode) -> Group:
    """Return a right passage and some wrong ones, all of which the loop ranks high; or nothing."""
    *_, beam = cheap_loop(scratch, episode.fold).gather(episode.analyzed(settings), Deadline())
    candidates = [candidate for candidate, _ in doubtful(beam)]
    pairs = zip(candidates, query_passage_pairs(beam, candidates), strict=True)
    right, wrong = Group(), Group()
    for candidate, pair in pairs:
        (right if episode.part(candidate.match.passage) else wrong).append(pair)
    if not (right and wrong):
        return []
    chance = random.Random(episode.question)
    return [chance.choice(right), *chance.sample(wrong, min(_NEGATIVES, len(wrong)))]


def fit_cross_encoder(
    groups: Sequence[Group], settings: Settings, seed: int, progress: Progress, out: Path
) -> None:
    """Write a LoRA adapter, fitted with a listwise loss in one pass over the groups."""
    from hoptrail.runtime.lora import CrossEncoderLora  # torch would slow the start of every command

    lora = CrossEncoderLora(CROSS_ENCODER, seed, settings)
    order, steps = random.Random(seed).sample(groups, len(groups)), math.ceil(len(groups) / _BATCH)
    for step in tracked(range(steps), progress, "Tuning the cross-encoder", steps):
        lora.step(order[step * _BATCH : (step + 1) * _BATCH], learning_rate(_PEAK_RATE, step, steps))
    lora.save_adapter(out)
