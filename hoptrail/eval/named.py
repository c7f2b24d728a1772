"""The question files that can be named. Their makers publish no checksums."""

from pathlib import Path

from hoptrail.core.errors import InputError
from hoptrail.core.settings import Settings
from hoptrail.core.tasks import Progress
from hoptrail.eval.benchmarks import read_benchmark
from hoptrail.index.downloads import Download, fetch

_HOTPOTQA, _BEERQA = "http://curtis.ml.cmu.edu/datasets/hotpot", "https://nlp.stanford.edu/projects/beerqa"

QUESTION_FILES = {
    "hotpotqa-dev": Download(f"{_HOTPOTQA}/hotpot_dev_fullwiki_v1.json"),
    "hotpotqa-dev-distractor": Download(f"{_HOTPOTQA}/hotpot_dev_distractor_v1.json"),
    "hotpotqa-test": Download(f"{_HOTPOTQA}/hotpot_test_fullwiki_v1.json"),
    "beerqa-dev": Download(f"{_BEERQA}/beerqa_dev_v1.0.json"),
    "beerqa-test": Download(f"{_BEERQA}/beerqa_test_questions_v1.0.json"),
}


def local_questions(name: Path, settings: Settings, progress: Progress) -> Path:
    """A name stands for its download, unless a file has that name."""
    if str(name) not in QUESTION_FILES or name.is_file():
        return name
    return fetch(QUESTION_FILES[str(name)], settings, progress, _check)


def _check(download: Path) -> None:
    try:
        read_benchmark(download)
    except InputError as error:
        download.unlink()
        raise InputError(f"The download is no question file, and was deleted. {error}") from None
