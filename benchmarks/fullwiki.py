"""A rehearsal of the fullwiki recipes on synthetic dumps, from the download to the submission, across kills.

python benchmarks/fullwiki.py DATA SCRATCH --abstracts 5200000 --articles 15000 --limit 100

The dumps are served on loopback. Their score is not a fullwiki score. Dumps that are in SCRATCH are reused.
"""

import argparse
import gzip
import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from dumps import Shard, beerqa_shards, hotpotqa_shards, write_archive
from resources import Usage, gigabytes_in, measured
from vectors import recall

from hoptrail.core.settings import Settings
from hoptrail.core.tasks import task_map
from hoptrail.eval.folder import RESULTS
from hoptrail.eval.named import QUESTION_FILES
from hoptrail.index.downloads import CORPORA
from hoptrail.index.folder import IndexFolder
from hoptrail.index.inspection import describe

WORKERS = 2
# The command line, except that it expects the synthetic dump's size and checksum.
_LAUNCHER = """
import dataclasses
from hoptrail.cli.main import main
from hoptrail.index.downloads import CORPORA
CORPORA[{corpus!r}] = dataclasses.replace(CORPORA[{corpus!r}], size={size}, md5={md5!r})
main()
"""


@dataclass(frozen=True)
class Recipe:
    benchmark: str
    corpus: str
    dev_set: str
    shards: Iterator[Shard]
    kill_at: str
    """The build is killed once its journal has a few entries that match this pattern."""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def publish_dump(recipe: Recipe, mirror: Path) -> str:
    """Return a program that runs the command line on that dump."""
    if not (archive := mirror / CORPORA[recipe.corpus].name).exists():
        (drafts := mirror.with_name("drafts")).mkdir(exist_ok=True)
        write_archive(drafts / archive.name, recipe.shards, task_map(WORKERS))
        (drafts / archive.name).replace(archive)
    with archive.open("rb") as file:
        md5 = hashlib.file_digest(file, "md5").hexdigest()
    print(f"Dump: {archive.stat().st_size / 1e9:.2f} GB")
    return _LAUNCHER.format(corpus=recipe.corpus, size=archive.stat().st_size, md5=md5)


def publish_questions(recipe: Recipe, data: Path, mirror: Path, limit: int) -> Path:
    """Serve the first dev questions as a test file, without labels. Return a file that has the labels."""
    whole = json.loads(gzip.decompress((data / recipe.dev_set / "dev.json.gz").read_bytes()))
    labelled = (whole["data"] if isinstance(whole, dict) else whole)[:limit]
    blind = [{key: one[key] for key in one.keys() & {"id", "_id", "question"}} for one in labelled]
    gold = mirror.with_name(f"{recipe.benchmark}-gold.json")
    test = mirror / QUESTION_FILES[f"{recipe.benchmark}-test"].name
    for path, questions in (gold, labelled), (test, blind):
        path.write_text(json.dumps(whole | {"data": questions} if isinstance(whole, dict) else questions))
    return gold


def across_a_kill(command: list[object], is_under_way: Callable[[], bool]) -> str:
    first = measured(*command, kill_if=lambda _: is_under_way())
    if not first.was_killed:
        raise SystemExit("The command ended before it could be killed; give it more to do.")
    return described(first, measured(*command))


def described(first: Usage, second: Usage) -> str:
    memory = max(first.gigabytes, second.gigabytes)
    return (
        f"killed after {first.seconds:.0f} s, done in {second.seconds:.0f} s more; {memory:.2f} GB of memory"
    )


def rehearse(recipe: Recipe, data: Path, mirror: Path, limit: int) -> None:
    print(recipe.corpus)
    hoptrail = sys.executable, "-c", publish_dump(recipe, mirror)
    gold = publish_questions(recipe, data, mirror, limit)
    index, run = mirror.with_name(f"{recipe.benchmark}-index"), mirror.with_name(f"{recipe.benchmark}-run")
    for earlier in index, run:
        shutil.rmtree(earlier, ignore_errors=True)

    journal = IndexFolder(index).journal
    build = [*hoptrail, "index", "build", recipe.corpus, "--index", index]
    print("Download and build:", across_a_kill(build, lambda: len([*journal.glob(recipe.kill_at)]) > 2))
    print(f"Index: {describe(index).passages:,} passages, {gigabytes_in(index):.2f} GB of disk")
    print("FAISS:", recall(data / "hotpotqa" / "tune.json.gz", index))

    answer = [*hoptrail, "eval", f"{recipe.benchmark}-test", "--index", index, "--out", run]
    answer += ["--no-explain", "--workers", WORKERS]
    results = run / RESULTS
    print(
        f"{limit} questions:", across_a_kill(answer, lambda: results.exists() and results.stat().st_size > 0)
    )
    subprocess.run([*hoptrail, "score", gold, run / "predictions.json"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path, help="a folder with 20 GB free")
    parser.add_argument("--abstracts", type=int, default=5_200_000, help="0 leaves HotpotQA out")
    parser.add_argument("--articles", type=int, default=15_000, help="0 leaves BeerQA out")
    parser.add_argument("--limit", type=int, default=100, help="questions to answer")
    arguments = parser.parse_args()
    data, mirror, cache = arguments.data, arguments.scratch / "mirror", arguments.scratch / "cache"
    mirror.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(cache, ignore_errors=True)
    cache.mkdir()
    (cache / "models").symlink_to(Settings.load().cache_dir.expanduser() / "models")
    sys.stdout.reconfigure(line_buffering=True)
    with serving(mirror) as address:
        os.environ |= {"HOPTRAIL_CORPUS_MIRROR": address, "HOPTRAIL_CACHE_DIR": str(cache)}
        if arguments.abstracts:
            shards = hotpotqa_shards(data, arguments.abstracts)
            recipe = Recipe("hotpotqa", "hotpotqa-abstracts", "hotpotqa", shards, "*")
            rehearse(recipe, data, mirror, arguments.limit)
        if arguments.articles:
            shards = beerqa_shards(data, arguments.articles)
            rehearse(
                Recipe("beerqa", "beerqa", "mixed-hops", shards, "vectors-*"), data, mirror, arguments.limit
            )


if __name__ == "__main__":
    main()
