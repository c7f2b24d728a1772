"""Message passing over typed edges: among four kinds of node as in HGN, or among entities alone."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from hoptrail.evidence.networks.inputs import ENTITY_FEATURES, Inputs
from hoptrail.evidence.networks.network import (
    NEVER,
    WIDTH,
    Encoder,
    Labels,
    Network,
    feed_forward,
    support_loss,
)

_ROUNDS, _ANSWER_WEIGHT = 2, 0.1


class _Update(nn.Module):
    """A gated update of one kind of node, from what it hears over each kind of edge."""

    def __init__(self, edge_kinds: int) -> None:
        super().__init__()
        self.norm, self.salience = nn.LayerNorm(WIDTH), nn.Linear(WIDTH, edge_kinds)
        self.mix = feed_forward((1 + edge_kinds) * WIDTH, 2 * WIDTH)

    def forward(self, nodes: Tensor, *neighbours: tuple[Tensor, Tensor]) -> Tensor:
        heard = [self.norm(nodes)]
        for kind, (edges, senders) in enumerate(neighbours):
            senders = self.norm(senders)
            weights = edges * self.salience(senders)[:, None, :, kind].sigmoid()
            heard.append(weights @ senders / (weights.sum(2, keepdim=True) + 0.1))
        news, gate = self.mix(torch.cat(heard, 2)).chunk(2, 2)
        return nodes + gate.sigmoid() * news


class _Graph(Network):
    def __init__(self) -> None:
        super().__init__()
        self.entity_encoder = Encoder(ENTITY_FEATURES)
        self.supports, self.answers = feed_forward(WIDTH, 1), feed_forward(WIDTH, 1)

    def forward(self, given: Inputs) -> Tensor:
        return self.logits(given)[0]

    def logits(self, given: Inputs) -> tuple[Tensor, Tensor]:
        """Each sentence's of being evidence, and each entity's of being the answer."""
        entities = self.entity_encoder(given.entities, given.entity_features, given.question)
        sentences, entities = self.reasoned(given, self.encoded(given), entities)
        return self.supports(sentences)[..., 0], self.answers(entities)[..., 0].masked_fill(
            ~given.has_entity, NEVER
        )

    def loss(self, given: Inputs, labels: Labels) -> Tensor:
        sentences, entities = self.logits(given)
        answer = -(entities.log_softmax(1) * labels.answer * given.has_entity).sum(1).mean()
        return support_loss(sentences, given, labels) + _ANSWER_WEIGHT * answer

    def reasoned(self, given: Inputs, sentences: Tensor, entities: Tensor) -> tuple[Tensor, Tensor]:
        raise NotImplementedError


class HierarchicalGraph(_Graph):
    """Question, passage, sentence and entity nodes."""

    def __init__(self) -> None:
        super().__init__()
        self.question, self.passage = nn.Linear(self.encoder.narrow[1].out_features, WIDTH), _Update(4)
        self.sentence, self.entity, self.asking = _Update(4), _Update(2), _Update(2)

    def reasoned(self, given: Inputs, sentences: Tensor, entities: Tensor) -> tuple[Tensor, Tensor]:
        question, passages = (
            self.question(self.encoder.narrow(given.question))[:, None],
            _mean(given.in_passage.mT, sentences),
        )
        present, asked = given.in_passage.amax(1)[..., None], given.asked[..., None]
        links = given.mentions.mT @ given.titles * (1 - given.in_passage)
        siblings, others = (
            _without_self(given.in_passage @ given.in_passage.mT),
            _without_self(present @ present.mT),
        )
        for _ in range(_ROUNDS):
            entities = self.entity(entities, (given.mentions, sentences), (asked, question))
            passages = self.passage(
                passages,
                (given.in_passage.mT, sentences),
                (links.mT, sentences),
                (others, passages),
                (present, question),
            )
            question = self.asking(question, (present.mT, passages), (asked.mT, entities))
            sentences = self.sentence(
                sentences,
                (given.in_passage, passages),
                (links, passages),
                (siblings, sentences),
                (given.mentions.mT, entities),
            )
        return sentences, entities


class EntityGraph(_Graph):
    """As in DFGN and Entity-GCN: entities are pooled from the text, talk, and are written back to it."""

    def __init__(self) -> None:
        super().__init__()
        self.from_text, self.among, self.to_text = _Update(1), _Update(3), _Update(2)

    def reasoned(self, given: Inputs, sentences: Tensor, entities: Tensor) -> tuple[Tensor, Tensor]:
        in_passage = (given.mentions @ given.in_passage).clamp(max=1)
        titled = given.titles @ in_passage.mT
        edges: Sequence[Tensor] = [
            given.mentions @ given.mentions.mT,
            in_passage @ in_passage.mT,
            titled + titled.mT,
        ]
        entities = self.from_text(entities, (given.mentions, sentences))
        for _ in range(_ROUNDS):
            entities = self.among(entities, *((_without_self(kind.clamp(max=1)), entities) for kind in edges))
        written = self.to_text(
            sentences, (given.mentions.mT, entities), (given.in_passage @ given.titles.mT, entities)
        )
        return written, entities


def _mean(edges: Tensor, senders: Tensor) -> Tensor:
    return edges @ senders / edges.sum(2, keepdim=True).clamp(min=1)


def _without_self(edges: Tensor) -> Tensor:
    return edges * (1 - torch.eye(edges.shape[1]))
