import gzip
import json
import unicodedata

import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index.sources import check_sources, read_documents

RECORD = json.dumps({"title": "Café", "text": "It opened in 1901."}, ensure_ascii=False)
NOTE = "The café opened in 1901 – the year of “Rusalka”.\nZoë runs it.\n"


def read(path):
    return [passage for document in read_documents([path]) for passage in document.passages()]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("c.jsonl", RECORD.encode()),
        ("c.jsonl", f"\ufeff{RECORD}\r\n\r\n".encode()),
        ("c.jsonl", f"{RECORD}\r\n".encode("utf-16")),
        ("c.jsonl", f"\r{RECORD}\r".encode("cp1252")),
        ("c.dump", RECORD.encode()),
        ("c.jsonl.gz", gzip.compress(RECORD.encode())),
    ],
)
def test_json_lines_read_alike_however_saved(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert [(p.title, p.text) for p in read(tmp_path / name)] == [("Café", "It opened in 1901.")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{not json", "Invalid JSON"),
        (b'{"title": "T"}', "text: Field required"),
        (b'{"title": "T", "text": 7}', "a string or a list of sentences"),
        (b'{"title": "T", "text": [["nested"]]}', "a string or a list of sentences"),
        (b'{"title": "T", "text": "\\ud800"}', "Invalid JSON"),
        (b"[1]", "object"),
        pytest.param(b" " * 2**24 + b"{}", "longer than 16 MiB", id="overlong"),
    ],
)
def test_a_malformed_line_is_named_with_its_file(tmp_path, line, cause):
    (tmp_path / "c.jsonl").write_bytes(RECORD.encode() + b"\n\n" + line + b"\n")
    with pytest.raises(InputError, match=rf"c\.jsonl, line 3: .*{cause}"):
        read(tmp_path / "c.jsonl")


def test_a_compressed_corpus_must_be_in_utf_8(tmp_path):
    (tmp_path / "c.jsonl.gz").write_bytes(gzip.compress(RECORD.encode("cp1252")))
    with pytest.raises(InputError, match=r"line 1: .*UTF-8"):
        read(tmp_path / "c.jsonl.gz")


def test_a_named_file_of_another_kind_is_refused_with_the_kinds_that_are_read(tmp_path):
    (tmp_path / "paper.tex").write_text("\\section{Otters}")
    with pytest.raises(InputError, match=r"paper\.tex: it is no kind of file that can be read.*\.rst"):
        read(tmp_path / "paper.tex")


def test_a_truncated_archive_is_refused(tmp_path):
    (tmp_path / "c.jsonl.gz").write_bytes(gzip.compress(RECORD.encode())[:-9])
    with pytest.raises(InputError, match=r"c\.jsonl\.gz, line \d: it is cut short"):
        read(tmp_path / "c.jsonl.gz")


def test_anchors_become_links_and_leave_the_text(write_lines):
    marked = 'By <a href="Anton%C3%ADn%20Dvo%C5%99%C3%A1k">a Czech</a>.'
    inline, beside = read(
        write_lines(
            {"title": "A", "text": marked},
            {"title": "B", "text": ["By a Czech."], "text_with_links": [marked]},
        )
    )
    assert inline.text == beside.text == "By a Czech."
    assert inline.links == beside.links == (Link("Antonín Dvořák", "a Czech"),)


@pytest.mark.parametrize("suffix", [".txt", ".md"])
@pytest.mark.parametrize(
    "data",
    [
        NOTE.encode(),
        NOTE.encode("utf-8-sig"),
        NOTE.encode("utf-16"),
        NOTE.encode("cp1252"),
        NOTE.replace("\n", "\r\n").encode(),
        unicodedata.normalize("NFD", NOTE).encode(),
    ],
)
def test_a_note_reads_alike_however_saved(tmp_path, suffix, data):
    (tmp_path / f"our_cafe{suffix}").write_bytes(data)
    assert [(p.title, p.text) for p in read(tmp_path)] == [("our cafe", " ".join(NOTE.split()))]


def test_markdown_gives_its_title_sections_and_links_without_its_markup(tmp_path):
    text = "---\ntags: x\n---\n# Atlas\n\nRun by **Mira**.\n\n"
    text += "## Hosting\n\nOn [the cluster](ops/Big%20Iron.md#top).\n"
    (tmp_path / "n.md").write_text(text)
    lead, hosting, front_matter = read(tmp_path)
    assert front_matter.text == "tags: x"
    assert (lead.title, lead.section, lead.text) == ("Atlas", None, "Run by Mira.")
    assert (hosting.section, hosting.text) == ("Hosting", "On the cluster.")
    assert hosting.links == (Link("Big Iron", "the cluster"),)


def test_the_same_words_under_different_headings_are_different_passages(tmp_path):
    (tmp_path / "n.md").write_text("# Team\n## Ann\n### Birth\nIn 1990.\n## Cy\n### Birth\nIn 1990.\n")
    ann, cy = read(tmp_path)
    assert (ann.titled_text, cy.section) == (
        "n, Team, Ann > Birth: In 1990.",
        "Cy > Birth",
    ) and ann.id != cy.id


@pytest.mark.parametrize(
    ("name", "text", "sentences"),
    [
        ("n.md", "# Ada died in 1852", ["Ada died in 1852"]),
        ("n.md", "| Name | Age |\n|--|--|\n| Bo | 5 |\n| Al | 6 |", ["Name: Bo; Age: 5", "Name: Al; Age: 6"]),
        ("n.md", "Use a <b>List<String></b> here.", ["Use a List<String> here."]),
        ("n.md", "<div><style>p {}</style>R&amp;D</div>", ["R&D"]),
        ("n.md", "1984. We moved", ["1984) We moved"]),
        (
            "n.md",
            "".join("  " * depth + "- Item\n" for depth in range(12)) + "\nEnd",
            ["Item"] * 12 + ["End"],
        ),
        ("n.md", "--- \ntitle: T \n--- \nNo\xa0break \n", ["No break"]),
        ("n.txt", "Name: Bo\nAge: 5\n", ["Name: Bo", "Age: 5"]),
        ("n.txt", "It was \x1b[32mbuilt\x1b[0m \nin 1901.\0", ["It was built in 1901."]),
    ],
)
def test_a_note_loses_and_garbles_nothing(tmp_path, name, text, sentences):
    (tmp_path / name).write_text(text, "utf-8")
    assert [p.sentence(index) for p in read(tmp_path) for index in range(len(p.sentences))] == sentences


def test_a_note_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "n.txt").write_bytes("It opened in 1901.".encode("utf-16-le"))
    with pytest.raises(InputError, match=r"n\.txt: it is not text"):
        read(tmp_path / "n.txt")


def test_null_stands_for_a_missing_optional_field(write_lines):
    (only,) = read(
        write_lines(dict.fromkeys(["title", "id", "url", "links", "redirects"]) | {"text": "Words."})
    )
    assert (only.title, only.links, only.aliases) == ("", (), ())


def test_a_folder_is_read_in_order_without_hidden_or_other_files(tmp_path):
    for name in ("b.txt", "sub/a.MD", ".hidden.txt", ".git/c.txt", "photo.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Some text.")
    (tmp_path / "empty.txt").touch()
    assert [p.title for p in read(tmp_path)] == ["b", "a"]


def test_a_missing_or_empty_source_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        check_sources([tmp_path / "absent"])
    with pytest.raises(InputError, match="holds no"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Item,Price A,£4 B,£5 Zoë", "cp1252"),
        ("Antonín Dvořák was born in Nelahozeves. Łódź is in Poland.", "cp1250"),
        ("Иван живёт в Москве.", "cp1251"),
        ("東京は日本の首都です。", "shift_jis"),
    ],
)
def test_a_note_in_a_code_page_is_read_in_that_one(tmp_path, text, encoding):
    (tmp_path / "n.txt").write_bytes(text.encode(encoding))
    assert [passage.text for passage in read(tmp_path)] == [text]


def test_a_stray_byte_costs_only_its_own_letter(tmp_path):
    (tmp_path / "n.txt").write_bytes("Dvořák’s fee is €5.".encode() + b" Caf\xe9 opens.")
    assert [passage.text for passage in read(tmp_path)] == ["Dvořák’s fee is €5. Caf\ufffd opens."]
