"""The one training loop."""

import copy
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from hoptrail.core.subjects import token_f1
from hoptrail.core.tasks import Progress, tracked
from hoptrail.evidence.features import Case, Sentence
from hoptrail.evidence.networks.inputs import Inputs, entity_names, inputs, padded, seen_sentences
from hoptrail.evidence.networks.network import Labels, Network
from hoptrail.runtime.embedder import Embedder

_PASSES, _BATCH, _PEAK_RATE, _WEIGHT_DECAY = 8, 32, 3e-3, 0.05
_HELD_BACK_SHARE = 0.08
_SAME_NAME = 0.65


@dataclass(frozen=True)
class TrainingExample:
    given: Inputs
    labels: Labels

    @classmethod
    def of(
        cls, case: Case, supporting: Sequence[Sentence], hidden_answer: str, embedder: Embedder
    ) -> "TrainingExample":
        names = entity_names(case)
        likeness = torch.tensor([token_f1(name, hidden_answer) for name in names])
        answer = (likeness >= max(_SAME_NAME, likeness.max())).float()
        support = torch.tensor([float(sentence in supporting) for sentence in seen_sentences(case)])
        return cls(inputs(case, names, embedder), Labels(support, answer / answer.sum().clamp(min=1)))


def fit_network(
    kind: type[Network], lessons: Sequence[TrainingExample], seed: int, progress: Progress
) -> Network:
    """The state after the pass that did best on the last lessons, which are held back."""
    torch.set_num_threads(1)  # the layers are too small to share, and one thread repeats exactly
    torch.manual_seed(seed)
    cut, chance = math.ceil(len(lessons) * (1 - _HELD_BACK_SHARE)), random.Random(seed)
    network, taught, held_back = kind(), lessons[:cut], _batches(lessons[cut:] or lessons)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _PEAK_RATE, _PASSES * math.ceil(cut / _BATCH))
    states = []
    for _ in tracked(range(_PASSES), progress, f"Fitting {kind.__name__}", _PASSES):
        batches = _batches(chance.sample(taught, cut))
        for batch in chance.sample(batches, len(batches)):
            network.train().loss(batch.given, batch.labels).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        with torch.no_grad():
            loss = sum(float(network.eval().loss(batch.given, batch.labels)) for batch in held_back)
        states.append((loss, copy.deepcopy(network.state_dict())))
    network.load_state_dict(min(states, key=lambda state: state[0])[1])
    return network


def _batches(lessons: Sequence[TrainingExample]) -> list[TrainingExample]:
    """Of like sizes, so that little is padding."""
    ordered = sorted(lessons, key=lambda lesson: len(lesson.labels.answer) // 16)
    return [
        TrainingExample(
            Inputs.stacked([lesson.given for lesson in some]),
            Labels(padded([s.labels.supporting for s in some]), padded([s.labels.answer for s in some])),
        )
        for start in range(0, len(ordered), _BATCH)
        if (some := ordered[start : start + _BATCH])
    ]
