"""No graph, as in S2G: sentences attend within their passage, then to the likely evidence anywhere."""

import torch
from torch import Tensor, nn

from hoptrail.evidence.networks.inputs import Inputs
from hoptrail.evidence.networks.network import NEVER, WIDTH, Labels, Network, feed_forward, support_loss

_HEADS, _FIRST_GUESS_WEIGHT = 4, 0.3


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.attend = nn.LayerNorm(WIDTH), nn.MultiheadAttention(WIDTH, _HEADS, batch_first=True)
        self.mix = feed_forward(2 * WIDTH, WIDTH)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        normed = self.norm(states)
        # Asking for the weights keeps torch off its fast path, which would read the bias as a plain mask.
        heard, _ = self.attend(normed, normed, normed, attn_mask=bias.repeat_interleave(_HEADS, 0))
        return states + self.mix(torch.cat([normed, heard], 2))


class AttentionNetwork(Network):
    def __init__(self) -> None:
        super().__init__()
        self.within, self.across = _Layer(), _Layer()
        self.first_guess, self.verdict = nn.Linear(WIDTH, 1), feed_forward(WIDTH, 1)

    def forward(self, given: Inputs) -> Tensor:
        return self._both(given)[1]

    def loss(self, given: Inputs, labels: Labels) -> Tensor:
        first, final = (support_loss(logits, given, labels) for logits in self._both(given))
        return final + _FIRST_GUESS_WEIGHT * first

    def _both(self, given: Inputs) -> tuple[Tensor, Tensor]:
        states = self.within(self.encoded(given), NEVER * (1 - given.in_passage @ given.in_passage.mT))
        first = self.first_guess(states)[..., 0]
        guide = nn.functional.logsigmoid(first).masked_fill(~given.has_sentence, NEVER)
        states = self.across(states, guide[:, None].expand(-1, guide.shape[1], -1))
        return first, self.verdict(states)[..., 0]
