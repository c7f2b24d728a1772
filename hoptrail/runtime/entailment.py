"""The model that judges explanations in an evaluation. It has no part in writing or checking them."""

from functools import cache

import torch

from hoptrail.runtime.models import download
from hoptrail.runtime.pretrained import load_pretrained

JUDGE = "facebook/bart-large-mnli"


class Entailment:
    def __init__(self, threads: int) -> None:
        self._model, self._tokenizer = load_pretrained(
            download(JUDGE), "AutoModelForSequenceClassification", threads
        )

    def entails(self, premise: str, hypothesis: str) -> bool:
        """Whether entailment is the likeliest of the three labels."""
        inputs = self._tokenizer(premise, hypothesis, truncation=True, max_length=1024, return_tensors="pt")
        with torch.inference_mode():
            likeliest = int(self._model(**inputs).logits.argmax())
        return bool(self._model.config.id2label[likeliest] == "entailment")


load_entailment = cache(Entailment)
