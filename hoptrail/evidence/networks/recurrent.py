"""Extraction as in QFE: pick a sentence, update a state, look at the question again, until "stop" wins."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from hoptrail.evidence.networks.inputs import VECTOR_SIZE, Inputs
from hoptrail.evidence.networks.network import NEVER, WIDTH, Labels, Network, feed_forward

_MOST_PICKS = 12


class RecurrentNetwork(Network):
    def __init__(self) -> None:
        super().__init__()
        self.start, self.stop = nn.Parameter(torch.zeros(WIDTH)), nn.Parameter(torch.zeros(WIDTH))
        self.word, self.cell = nn.Linear(VECTOR_SIZE, WIDTH), nn.GRUCell(WIDTH, WIDTH)
        self.score = feed_forward(3 * WIDTH + 2, 1)

    def chances(self, given: Inputs) -> Tensor:
        """1 for a sentence that is picked. Any other has half of its best share of a step, to rank by."""
        chances = torch.zeros(given.has_sentence.shape)
        for shares, pick, going in self._steps(given, None):
            chances = torch.maximum(
                chances, going[:, None] * torch.maximum(shares.exp() / 2.01, pick)[:, :-1]
            )
        return chances

    def loss(self, given: Inputs, labels: Labels) -> Tensor:
        steps = self._steps(given, labels.supporting)
        return -sum((going * (shares * pick).sum(1)).mean() for shares, pick, going in steps)

    def _steps(self, given: Inputs, gold: Tensor | None) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """The log-probabilities of the sentences and of stopping, the pick, and the cases still going.

        In training the pick is the likeliest gold sentence that is left, since the labels have no order.
        """
        sentences, words = self.encoded(given), self.word(given.question_words)
        cases, words_absent = len(sentences), ~given.question_words.any(2)
        options = torch.cat([sentences, self.stop.expand(cases, 1, -1)], 1)
        state, going, left = self.start.expand(cases, -1), torch.ones(cases), given.has_sentence.float()
        neighbours = given.in_passage @ given.in_passage.mT
        for step in range(_MOST_PICKS):
            focus = (words @ state[..., None])[..., 0].masked_fill(words_absent, NEVER).softmax(1)
            wanted = (state + (focus[..., None] * words).sum(1))[:, None].expand_as(options)
            cited = (neighbours @ (1 - left)[..., None])[..., 0]
            cited = torch.cat([cited, cited.masked_fill(~given.has_sentence, 1).amin(1, keepdim=True)], 1)
            counts = torch.stack([cited.clamp(max=2), torch.full_like(cited, step / 4)], 2)
            logits = self.score(torch.cat([options, wanted, options * wanted, counts], 2))[..., 0]
            shares = (logits + NEVER * (1 - nn.functional.pad(left, (0, 1), value=1))).log_softmax(1)
            allowed = torch.ones_like(shares)
            if gold is not None:
                allowed = torch.cat([gold * left, ~(gold * left).any(1, keepdim=True)], 1)
            pick = nn.functional.one_hot((shares + NEVER * (1 - allowed)).argmax(1), shares.shape[1]).float()
            yield shares, pick, going
            left, going = left * (1 - pick[:, :-1]), going * (1 - pick[:, -1])
            if not going.any():
                return
            state = self.cell((pick[..., None] * options).sum(1), state)
