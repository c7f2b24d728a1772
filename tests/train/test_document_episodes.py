import json

import pytest

from hoptrail.core.errors import InputError
from hoptrail.index.build import Builder
from hoptrail.index.corpus import Corpus
from hoptrail.train.documents import DocumentSet

FILES = {
    "cup.md": "# Cup\n\n|Year|Winner|\n|-|-|\n|2020|[Ayr](ayr.md)|\n|2021|[Rye](rye.md)|",
    "ayr.md": "# Ayr\n\nAyr is a club that was founded by Ida Voss.",
    "rye.md": "# Rye\n\nRye is a club that plays beside the lighthouse.",
}


def labelled(tmp_path, settings, **question):
    (folder := tmp_path / "train-files").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    (tmp_path / "train.jsonl").write_text(json.dumps(question | {"answers": question["evidence"]}))
    documents = DocumentSet.read(tmp_path / "train.jsonl", count=5, seed=0)
    documents.build(builder := Builder(tmp_path / "index", settings, dense=False))
    (episode,) = documents.episodes(builder, seed=0)
    return sorted(Corpus.open(builder.path).passage(id).text[:12] for id in episode.parts), len(episode.gold)


@pytest.mark.parametrize(
    ("question", "sources", "evidence", "expected"),
    [
        (
            "Who founded the 2020 winner?",
            ["cup.md", "ayr.md"],
            "Ida Voss",
            (["Ayr is a clu", "Year: 2020; "], 2),
        ),
        ("When did the lighthouse club win?", ["cup.md"], "2021", (["Rye is a clu", "Year: 2021; "], 2)),
        ("In which year was Rye the winner?", ["cup.md"], "2021", (["Year: 2021; "], 1)),
        ("Who founded Ayr?", ["ayr.md"], "Ida Voss", (["Ayr is a clu"], 1)),
    ],
)
def test_evidence_labels_one_passage_or_a_row_with_its_page(
    tmp_path, settings, question, sources, evidence, expected
):
    assert labelled(tmp_path, settings, question=question, sources=sources, evidence=[evidence]) == expected


def test_questions_without_their_files_are_refused(tmp_path):
    (tmp_path / "train.jsonl").write_text('{"question": "Who?", "answers": ["Al"], "sources": ["a.md"]}')
    with pytest.raises(InputError, match="train-files"):
        DocumentSet.read(tmp_path / "train.jsonl", count=5, seed=0)
