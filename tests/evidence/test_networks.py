import pytest
import torch

from hoptrail import Hoptrail
from hoptrail.core.errors import ModelError
from hoptrail.core.settings import EvidenceModel
from hoptrail.evidence.features import Case
from hoptrail.evidence.networks.inputs import Inputs, entity_names, inputs
from hoptrail.evidence.networks.trained import NETWORKS
from hoptrail.evidence.selector import EvidenceSelector

QUESTION = "Where was the composer of the opera Rusalka born?"


@pytest.mark.parametrize("model", EvidenceModel)
def test_each_model_cites_the_bridge_and_the_answer(model):
    cited = Hoptrail.open(evidence=model).ask(QUESTION, explain=False).evidence
    assert {("Rusalka (opera)", 0), ("Antonín Dvořák", 1)} <= {(e.title, e.sentence) for e in cited}
    assert len(cited) <= 3


@pytest.mark.parametrize("model", NETWORKS)
def test_padding_changes_no_chance(model, settings, sample, embedder, passage):
    network = EvidenceSelector.load(settings.model_copy(update={"evidence": model})).scorer.network
    cases = (
        Case("Who?", [passage("", "it is so.")], None),
        Case(QUESTION, sample.corpus.passages[:4], "Prague"),
    )
    given = [inputs(case, entity_names(case), embedder) for case in cases]
    with torch.no_grad():
        together = network.chances(Inputs.stacked(given))
        for alone, padded in zip((network.chances(one)[0] for one in given), together, strict=True):
            assert torch.allclose(alone, padded[: len(alone)], atol=1e-4)


def test_the_entity_graph_scores_candidates():
    hoptrail, choices = Hoptrail.open(evidence="entity-graph"), ["lisbon", "rusalka", "nelahozeves"]
    assert hoptrail.ask(QUESTION, choices=choices, abstain=False, explain=False).answer == "nelahozeves"


def test_missing_weights_say_what_to_do(settings, tmp_path):
    with pytest.raises(ModelError, match="hoptrail train"):
        EvidenceSelector.load(
            settings.model_copy(update={"evidence": EvidenceModel.GRAPH, "weights_dir": tmp_path})
        )
