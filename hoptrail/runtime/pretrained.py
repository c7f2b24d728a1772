"""Loading a model through transformers, with any LoRA adapter merged in."""

from pathlib import Path
from typing import Any

import torch
import transformers

from hoptrail.runtime.models import adapted_model, download, unloadable


def load_pretrained(folder: Path, auto_class: str, threads: int | None = None) -> tuple[Any, Any]:
    """The model in float32, and its tokenizer."""
    if threads:
        torch.set_num_threads(threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    base = download(name) if (name := adapted_model(folder)) else folder
    try:
        model = getattr(transformers, auto_class).from_pretrained(base, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(base, split_special_tokens=True)
        if base != folder:
            from peft import PeftModel

            model = PeftModel.from_pretrained(model, folder).merge_and_unload()
    except Exception as error:  # safetensors and tokenizers raise plain exceptions
        raise unloadable(folder, error) from None
    return model.eval(), tokenizer
