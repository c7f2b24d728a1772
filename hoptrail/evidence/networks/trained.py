"""A network with its weights, as the evidence selector uses it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from hoptrail.core.errors import ModelError
from hoptrail.core.settings import EvidenceModel
from hoptrail.evidence.features import EVIDENCE, Case, Sentence
from hoptrail.evidence.networks.attention import AttentionNetwork
from hoptrail.evidence.networks.graph import EntityGraph, HierarchicalGraph
from hoptrail.evidence.networks.inputs import entity_names, inputs, seen_sentences
from hoptrail.evidence.networks.network import NEVER, Network
from hoptrail.evidence.networks.recurrent import RecurrentNetwork
from hoptrail.runtime.embedder import Embedder

NETWORKS: dict[EvidenceModel, type[Network]] = {
    EvidenceModel.ATTENTION: AttentionNetwork,
    EvidenceModel.RECURRENT: RecurrentNetwork,
    EvidenceModel.GRAPH: HierarchicalGraph,
    EvidenceModel.ENTITY_GRAPH: EntityGraph,
}

_UNSEEN = 0.1  # enough to be read, and too little to be cited
_METADATA = {"features": " ".join(EVIDENCE.names)}


def weights_name(model: EvidenceModel) -> str:
    return f"evidence-{model}.safetensors"


def save_network(network: Network, path: Path) -> None:
    path.write_bytes(save({name: weight.half() for name, weight in network.state_dict().items()}, _METADATA))


@dataclass(frozen=True)
class TrainedNetwork:
    network: Network
    embedder: Embedder

    @classmethod
    def load(cls, model: EvidenceModel, folder: Path, embedder: Embedder) -> Self:
        network, path = NETWORKS[model](), folder / weights_name(model)
        try:
            with safe_open(path, "pt") as file:
                if file.metadata() != _METADATA:
                    raise ModelError(
                        f"The weights in {path} were fitted to other features; run `hoptrail train`."
                    )
                network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except (OSError, RuntimeError, SafetensorError) as error:
            cause = " ".join(str(error).split())[:200]
            raise ModelError(f"Cannot load the weights in {path} ({cause}); run `hoptrail train`.") from None
        return cls(network.eval(), embedder)

    def chances(self, case: Case) -> dict[Sentence, float]:
        with torch.inference_mode():
            found = self.network.chances(inputs(case, entity_names(case), self.embedder))[0].tolist()
        return dict.fromkeys(case.all, _UNSEEN) | dict(zip(seen_sentences(case), found, strict=True))

    def pick(self, case: Case, candidates: Sequence[str]) -> str | None:
        if not isinstance(self.network, EntityGraph):
            return None
        with torch.inference_mode():
            given = inputs(case, entity_names(case, candidates), self.embedder)
            best = self.network.logits(given)[1][0, : len(candidates)].max(0)
        return candidates[int(best.indices)] if best.values > NEVER else None
