"""What the networks share: their first layer, and how they are asked and taught."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from hoptrail.evidence.networks.inputs import SENTENCE_FEATURES, VECTOR_SIZE, Inputs

WIDTH = 64
NEVER = -1e4
"""The logit of padding."""

# With a few thousand questions, a wider view of the vectors only learns their topics by heart.
_VECTOR_WIDTH, _VECTOR_DROPOUT, _DROPOUT = 8, 0.3, 0.1


@dataclass(frozen=True)
class Labels:
    supporting: Tensor
    """For each sentence."""
    answer: Tensor
    """For each entity. All zeros where the network was told the answer, or it is no entity."""


class Encoder(nn.Module):
    """A node from its frozen vector, the question's, and its features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(nn.Dropout(_VECTOR_DROPOUT), nn.Linear(VECTOR_SIZE, _VECTOR_WIDTH))
        self.mix = feed_forward(features + 3 * _VECTOR_WIDTH, WIDTH)

    def forward(self, vectors: Tensor, features: Tensor, question: Tensor) -> Tensor:
        own = self.narrow(vectors)
        asked = self.narrow(question)[:, None].expand_as(own)
        return self.mix(torch.cat([features, own, asked, own * asked], 2))


class Network(nn.Module):
    """`forward` gives each sentence's logit of being a supporting fact."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = Encoder(SENTENCE_FEATURES)

    def encoded(self, given: Inputs) -> Tensor:
        return self.encoder(given.sentences, given.sentence_features, given.question)

    def chances(self, given: Inputs) -> Tensor:
        return self(given).sigmoid()

    def loss(self, given: Inputs, labels: Labels) -> Tensor:
        return support_loss(self(given), given, labels)


def feed_forward(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(_DROPOUT), nn.Linear(WIDTH, outputs))


def support_loss(logits: Tensor, given: Inputs, labels: Labels) -> Tensor:
    return binary_cross_entropy_with_logits(logits[given.has_sentence], labels.supporting[given.has_sentence])
