"""How long `index sync` takes after one edit among many small files, beside their `index build`.

The files are made of the sample corpus's sentences. Each time is that of a whole command.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hoptrail.api import SAMPLE_PASSAGES
from hoptrail.index.sources import read_documents

HOPTRAIL = str(Path(sys.executable).with_name("hoptrail"))

_FILES_IN_A_FOLDER, _SENTENCES_IN_A_SECTION = 100, 4


def write_files(folder: Path, count: int, sections: int) -> list[Path]:
    passages = [passage for document in read_documents([SAMPLE_PASSAGES]) for passage in document.passages()]
    sentences = [passage.text[start:end] for passage in passages for start, end in passage.sentences]
    chance, paths = random.Random(0), []
    for number in range(count):
        path = folder / f"team-{number // _FILES_IN_A_FOLDER}" / f"note-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        parts = (
            f"## Part {n}\n\n{' '.join(chance.sample(sentences, _SENTENCES_IN_A_SECTION))}\n"
            for n in range(sections)
        )
        path.write_text("\n".join([f"# Note {number}\n", *parts]), "utf-8")
        paths.append(path)
    return paths


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*arguments: object) -> tuple[float, float]:
    """Run an `index` command, and return its seconds on the clock and on the CPUs."""
    clock, cpu = time.perf_counter(), cpu_seconds()
    subprocess.run([HOPTRAIL, "index", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - clock, cpu_seconds() - cpu


def report(name: str, runs: list[tuple[float, float]], build: tuple[float, float]) -> None:
    clock, cpu = map(statistics.median, zip(*runs, strict=True))
    on_cpus = f"{cpu:.2f} s of CPU, {cpu / build[1]:.1%}"
    print(f"  {name}: {clock:.2f} s, {clock / build[0]:.1%} of the build ({on_cpus})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--sections", type=int, default=2, help="of four sentences, in each file")
    parser.add_argument("--repeats", type=int, default=5, help="syncs, whose median is given")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_files(source := Path(scratch, "files"), arguments.files, arguments.sections)
        for option in ("--dense", "--no-dense"):
            index = Path(scratch, f"index{option}")
            build = timed("build", source, "--index", index, option)
            print(f"build {option}, {len(paths):,} files: {build[0]:.2f} s ({build[1]:.2f} s of CPU)")
            edited = []
            for path in paths[: arguments.repeats]:
                path.write_text(f"{path.read_text('utf-8')}\nThe meeting has moved.\n", "utf-8")
                edited.append(timed("sync", "--index", index))
            report("sync after one edit", edited, build)
            report("sync with no change", [timed("sync", "--index", index) for _ in edited], build)


if __name__ == "__main__":
    main()
