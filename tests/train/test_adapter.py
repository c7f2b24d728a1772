import json
import math
import signal
import subprocess
import time

import pytest
from peft import PeftModel
from safetensors.numpy import load_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hoptrail import Hoptrail
from hoptrail.runtime.generator import load_generator
from hoptrail.runtime.models import download

SMALL = "google/flan-t5-small"
STEPS, TAUGHT = 12, "in Norway"
PROMPT = "Oslo: Oslo is in Norway.\n\nQ: Where is Oslo?\nA:"


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On a busy machine, torch's threads spend far longer waiting for each other than working."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOPTRAIL_THREADS", "1")
        yield


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    """The answers are not what the model would say, so only an adapter that is in use gives them."""
    path = tmp_path_factory.mktemp("tuning") / "questions.json"
    context = [["Oslo", ["Oslo is in Norway."]]]
    record = {
        "question": "Where is Oslo?",
        "answer": TAUGHT,
        "context": context,
        "supporting_facts": [["Oslo", 0]],
    }
    path.write_text(json.dumps([record | {"_id": str(number)} for number in range(8)]))
    return ["train", "reader", str(path), "--model", SMALL, "--steps", str(STEPS), "--out"]


@pytest.fixture(scope="module")
def adapter(cli, options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    done = cli(*options, folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_killed_run_resumes_and_ends_where_an_unbroken_one_does(adapter, cli, command, options, tmp_path):
    with subprocess.Popen([command, *options, tmp_path]) as run:
        while not (tmp_path / "training.pt").exists():
            assert run.poll() is None
            time.sleep(0.02)
        run.send_signal(signal.SIGKILL)
    assert not (tmp_path / "adapter_model.safetensors").exists()
    assert "other files or options" in cli(*options, tmp_path, "--seed", 1).stderr
    assert f"from step 1 of {STEPS}" in cli(*options, tmp_path).stderr
    ours, theirs = (load_file(folder / "adapter_model.safetensors") for folder in (tmp_path, adapter))
    assert ours.keys() == theirs.keys() and all((ours[name] == theirs[name]).all() for name in ours)


def test_what_the_adapter_learned_survives_merging_and_conversion(adapter, settings, tmp_path):
    folder = download(SMALL)
    unmerged = PeftModel.from_pretrained(AutoModelForSeq2SeqLM.from_pretrained(folder), adapter).eval()

    def chance(text):
        inputs = AutoTokenizer.from_pretrained(folder)(PROMPT, text_target=text, return_tensors="pt")
        return math.exp(-unmerged(**inputs).loss.item() * inputs.labels.numel())

    def chances(name, **changes):
        generator = load_generator(str(name), settings.model_copy(update=changes))
        return {said.text: said.probability for said in generator.generate_each([PROMPT], 10, 5)[0]}

    merged = chances(adapter, backend="torch")
    assert merged == pytest.approx({text: chance(text) for text in merged}, abs=0.002)
    taught = chance(TAUGHT)
    with unmerged.disable_adapter():
        assert taught > 5 * chance(TAUGHT)
    # So small a model is too coarse in int8 for its probabilities to match.
    assert chances(adapter, cache_dir=tmp_path)[TAUGHT] > 5 * chances(SMALL).get(TAUGHT, 0.01)


def test_an_adapter_joins_the_preset_with_its_computing_and_verifier(adapter):
    answer = Hoptrail.open(adapter=adapter, backend="torch").ask(
        "Who is older, Leoš Janáček or Bedřich Smetana?"
    )
    assert (answer.answer, answer.kind) == ("Bedřich Smetana", "computed") and answer.confidence > 0.8


def test_a_folder_with_other_files_is_left_alone(cli, options, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "not empty" in cli(*options, tmp_path).stderr and (tmp_path / "README.md").read_text() == "mine"
