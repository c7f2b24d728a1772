"""The dumps' records here are written from the formats' descriptions."""

import bz2
import hashlib
import html
import io
import json
import re
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import accumulate
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.passage import Link
from hoptrail.index import downloads
from hoptrail.index.corpus import Corpus


def offsets(sentences):
    """The characters of each sentence's tokens, counted from the start of the text."""
    starts = accumulate(map(len, sentences), initial=0)
    return [
        [[start + token.start(), start + token.end()] for token in re.finditer(r"\S+", sentence)]
        for start, sentence in zip(starts, sentences, strict=False)
    ]


def with_links(field, text, linked):
    return PAGE | {
        "text": text,
        field: offsets(text),
        "text_with_links": linked,
        f"{field}_with_links": offsets(linked),
    }


def article(*paragraphs):
    return PAGE | {"text": paragraphs, "charoffset": [offsets(paragraph) for paragraph in paragraphs]}


LINKED = 'It is by <a href="Mira%20Holt">Holt</a>.'
PAGE = {"id": "7", "url": "https://example.org/7", "title": "Salt &amp; Glass"}
ABSTRACT = with_links("charoffset", ["A novel.", "", " It is by Holt."], ["A novel.", "", f" {LINKED}"])
ARTICLE = article(["Salt &amp; Glass"], ["A novel.", f" {LINKED}"], ["It sold well."])
BEERQA = with_links(
    "offsets",
    ["Salt &amp; Glass", "\n\nA novel.", " It is by Holt.", "", "\n\nIt sold well."],
    [
        "Salt &amp; Glass",
        "\n\nA novel.",
        f" {LINKED}",
        '\n<templatestyles src="Refbegin/styles.css" />',
        "\n\nIt sold well.",
    ],
)
WIKITEXT = """{{Infobox book|author=[[Mira Holt]]|image=x.png|published={{start date|1950|3|7}}}}
'''Salt''' is a novel<ref>Cited</ref> by [[Mira_Holt#Life|Holt]], {{convert|2|kg}} heavy.
[[File:x.png|thumb|A [[cover]]]]
== Editions ==
{| class="wikitable"
|-
! Year !! City
|-
| 1950 || [[St. Ives]]
|}
== References ==
A list.
[[Category:Novels]]"""


def archive(*shards):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as tar:
        for number, records in enumerate(shards):
            data = bz2.compress("".join(json.dumps(record) + "\n" for record in records).encode())
            member = tarfile.TarInfo(f"enwiki/AA/wiki_{number:02}.bz2")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def dump(*pages):
    site = "<siteinfo><base>https://example.org/wiki/Main</base></siteinfo>"
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">{site}{"".join(pages)}</mediawiki>'


def page(title, text="", extra="<ns>0</ns>"):
    revision = f"<revision><text>{html.escape(text)}</text></revision>"
    return f"<page><title>{title}</title>{extra}<id>{len(title)}</id>{revision}</page>"


@pytest.mark.parametrize(
    ("record", "sentences"),
    [
        (ABSTRACT, [["A novel.", "", "It is by Holt."]]),
        (ARTICLE, [["A novel.", "It is by Holt."], ["It sold well."]]),
        (BEERQA, [["A novel.", "It is by Holt."], ["It sold well."]]),
    ],
)
def test_each_dump_keeps_its_sentences_links_and_titles(tmp_path, read, record, sentences):
    blank = {"id": "8", "title": "Blank", "text": [], "text_with_links": []}
    (path := tmp_path / "dump.tar.bz2").write_bytes(bz2.compress(archive([blank], [record])))
    passages = read(path)
    assert [[p.sentence(at) for at in range(len(p.sentences))] for p in passages] == sentences
    assert (passages[0].title, passages[0].source) == ("Salt & Glass", PAGE["url"])
    assert passages[0].links == (Link("Mira Holt", "Holt"),)


@pytest.mark.parametrize(
    ("name", "data", "place"),
    [
        ("d.tar.bz2", bz2.compress(archive([ABSTRACT]))[:-30], "cut short"),
        ("d.tar.bz2", bz2.compress(archive([ABSTRACT]))[:-3], "cut short"),
        ("d.tar", archive([ABSTRACT], [ABSTRACT])[:1024], r"at enwiki/AA/wiki_00\.bz2: it is cut short"),
        ("d.tar", archive([ABSTRACT], [ABSTRACT, {"title": "T"}]), r"enwiki/AA/wiki_01\.bz2, line 2: text"),
        ("d.xml", dump(page("A", "Text."), page("B"))[:-30].encode(), r"page 2: .*line 1"),
        ("d.parquet", b"PAR1 cut", r"d\.parquet"),
    ],
    ids=range(6),
)
def test_a_damaged_corpus_stops_with_its_place(tmp_path, read, name, data, place):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=place):
        read(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(PAGE | {"text": f"Salt & Glass\n\n{LINKED}\n\nIt sold well.\n"}),
        json.dumps(PAGE | {"text": LINKED.replace("<", "&lt;").replace(">", "&gt;") + "\nIt sold well."}),
        f'<doc id="7" url="u" title="Salt &amp; Glass">\n\n{LINKED}\nIt sold well.\n</doc>\n',
    ],
)
def test_wikiextractor_output_reads_alike_in_each_form(tmp_path, read, text):
    (tmp_path / "AA").mkdir()
    (tmp_path / "AA" / "wiki_00").write_text(text)
    found = [(p.title, p.text, len(p.links)) for p in read(tmp_path)]
    assert found == [("Salt & Glass", "It is by Holt.", 1), ("Salt & Glass", "It sold well.", 0)]


def test_mediawiki_gives_prose_tables_infoboxes_links_and_redirects(tmp_path, index, builder):
    def redirect(name, target):
        return page(name, "#REDIRECT", f'<ns>0</ns><redirect title="{target}"/>')

    pages = redirect("Brine", "Salt"), page("Salt", WIKITEXT), page("Talk:Salt", "Chat.", "<ns>1</ns>")
    (path := tmp_path / "wiki.xml.bz2").write_bytes(
        bz2.compress(dump(*pages, redirect("M", "Mira")).encode())
    )
    builder().build([path])
    (more := tmp_path / "more.xml").write_text(dump(page("Mira", "A writer."), redirect("NaCl", "Salt")))
    builder().add([more])
    corpus = Corpus.open(index)
    assert [(p.section, p.text, [link.target for link in p.links]) for p in corpus.passages] == [
        (None, "Salt is a novel by Holt, 2 kg heavy.", ["Mira Holt"]),
        ("Editions", "Year: 1950; City: St. Ives", ["St. Ives"]),
        ("Infobox", "author: Mira Holt\n\npublished: 7 March 1950", ["Mira Holt"]),
        (None, "A writer.", []),
    ]
    assert corpus.named(["brine", "nacl", "m"]) == {"brine": [0, 1, 2], "nacl": [0, 1, 2], "m": [3]}
    assert corpus.passages[0].source == "https://example.org/wiki/Salt"


def test_a_beerqa_paragraph_has_its_own_links_and_no_markup(tmp_path, read):
    text = ["Holt lives in St.", " Ives.", "\nSection::::Work.\nHolt wrote on List<T> at AT&amp;T."]
    linked = [
        '<a href="Mira%20Holt">Holt</a> lives in <a href="St%20Ives">St.',
        ' Ives</a>.<templatestyles src="a.css"/>',
        '\nSection::::Work.\nHolt wrote on List<T> at <a href="AT%26amp%3BT">AT&amp;T</a>.',
    ]
    (path := tmp_path / "dump.tar").write_bytes(archive([with_links("offsets", text, linked)]))
    assert [(p.section, p.text, p.links) for p in read(path)] == [
        (None, "Holt lives in St. Ives.", (Link("Mira Holt", "Holt"), Link("St Ives", "St. Ives"))),
        ("Work", "Holt wrote on List<T> at AT&T.", (Link("AT&T", "AT&T"),)),
    ]


def test_an_abstract_with_newlines_stays_one_passage(tmp_path, read):
    text = ["A novel.", "\n\nIt sold well."]
    (path := tmp_path / "dump.tar").write_bytes(archive([with_links("charoffset", text, text)]))
    assert [len(p.sentences) for p in read(path)] == [2]


def test_an_anchor_of_a_whole_article_may_span_two_sentences(tmp_path, read):
    (path := tmp_path / "dump.tar").write_bytes(archive([article(['In <a href="X">St.', " Ives</a>."])]))
    assert [(p.text, p.links) for p in read(path)] == [("In St. Ives.", (Link("X", "St. Ives"),))]


@pytest.fixture
def shown(tmp_path, read):
    def show(wikitext):
        (path := tmp_path / "wiki.xml").write_text(dump(page("Salt", wikitext)))
        return read(path)

    return show


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("{{OldStyleDate|February 2|1905|January 20}}", "February 2, 1905 [O.S. January 20]"),
        ("{{OldStyleDateDY|4 January|1643|25 December 1642}}", "4 January 1643 [O.S. 25 December 1642]"),
        ("{{Birth date|df=yes|1879|03|04}}", "4 March 1879"),
        ("{{birth date and age|year=1970|month=4|day=29}}", "29 April 1970"),
        ("{{Death date and age|1955|4|18|1879|3|14}}", "18 April 1955"),
        ("{{death year and age|1955|1879|4}}", "1955"),
        ("{{death-date and age|April 18, 1955|March 14, 1879}}", "April 18, 1955"),
        ("{{dts|1781-02-02}}, {{As of|2011|June|lc=y}}", "2 February 1781, as of June 2011"),
        ("{{circa|1450}}{{snd}}{{fl.|1470|1490}}", "c. 1450 – fl. 1470 – 1490"),
        ("{{convert|40|to|50|km2|sqmi|0}}, {{cvt|5|ft|11|in|m}}", "40 to 50 km², 5 ft 11 in"),
        ("{{convert|44|e6acre|0|abbr=off}} at {{convert|-6|C|F}}", "44 million acre at -6 °C"),
        ("{{height|ft=5|in=11}}, {{val|6.2|0.1|e=18|u=m}}", "5 ft 11 in, 6.2 ± 0.1 × 10^18 m"),
        ("2{{frac|1|2}}, {{frac|3}}, {{frac|1|3|4}}", "2 1/2, 1/3, 1 3/4"),
        ("{{formatnum: 101484}} for {{US$|2 billion}}", "101484 for US$2 billion"),
        ("{{USS|Hornet|CV-12|6}}, {{sortname|Mira|Holt}}", "USS Hornet, Mira Holt"),
        ("{{Nihongo|Aikido|合気道|lead=yes}} {{nowrap|1=a = b}}", "Aikido (合気道) a = b"),
        ("Holt ({{IPAc-en|h|oʊ}}; born 1950) wrote", "Holt (born 1950) wrote"),
        ("Holt (UK: {{IPAc-en|h}} or {{respell|HOLT}}) wrote", "Holt wrote"),
        ("Holt {{IPAc-en|h}}, a writer ({{lang-ru|Холт}} {{IPA-ru|x}}; 1950)", "Holt, a writer (Холт; 1950)"),
        ("$5 (${{Inflation|US|5|1929}} today) for f()", "$5 for f()"),
        ("It is {{age|1969|7|20}} years old.{{citation needed}}", "It is […] years old."),
        ("<math>f''(x)</math> is <math>\\sqrt{2}</math>", "f''(x) is […]"),
        ("10<sup>6</sup> litres in <s>30</s><del>45</del>60 days", "10^6 litres in 60 days"),
        ('<span style="display:none">007</span>7, {{sort|08|8}}, {{ntsh|9}}9', "7, 8, 9"),
    ],
)
def test_wikitext_reads_as_its_page_does(shown, wikitext, text):
    assert [p.text for p in shown(wikitext)] == [text]


def test_a_wiki_table_keeps_its_caption_and_signed_cells(shown):
    (row,) = shown('{|\n|+ style="x" | Polls\n|-\n! Party !! Swing\n|-\n| Green ||+5\n|}')
    assert (row.section, row.text) == ("Polls", "Party: Green; Swing: +5")


def test_a_real_lead_keeps_its_dates(public_data, read):
    passages = read(public_data("samples/enwiki-pages-articles-sample.xml.bz2"))
    lead = next(p.text for p in passages if p.title == "Ayn Rand")
    assert "February 2, 1905 [O.S. January 20] – March 6, 1982)" in lead
    assert not [p.text for p in passages if "(;" in p.text or "(, " in p.text]


def test_beir_and_parquet(tmp_path, read, write_lines):
    write_lines({"_id": "1", "title": "A", "text": "Beir.", "metadata": {"url": "u://1"}})
    write_lines({"_id": "q", "text": "A question?"}, name="queries.jsonl")
    rows = [{"id": 2, "url": "u://2", "title": "B", "text": "Parquet.", "views": b"\xff"}]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), tmp_path / "train-00000-of-00001.parquet")
    assert [(p.text, p.source) for p in read(tmp_path)] == [("Beir.", "u://1"), ("Parquet.", "u://2")]


@pytest.mark.parametrize(
    "name", ["enwiki-tables-sample.xml.bz2", "wikiextractor-json-wiki_00", "beir-corpus-sample.jsonl"]
)
def test_real_samples_leave_no_markup(public_data, read, name):
    passages = read(public_data(f"samples/{name}"))
    marked = [
        p for p in passages if any(mark in p.text for mark in ("{{", "[[", "<ref", "'''", "||", "&amp;"))
    ]
    assert len(passages) > 100 and len(marked) < len(passages) / 100


@pytest.fixture
def mirror(settings, tmp_path, monkeypatch):
    """Serves a miniature dump under a real corpus's name, and breaks off after 100 bytes each time."""
    data = bz2.compress(archive([ABSTRACT]))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers["Range"][6:-1]) if server.ranges else 0
            server.starts.append(start)
            self.send_response(206 if server.ranges else 200)
            self.send_header("Content-Length", str(len(data) - start))
            self.end_headers()
            self.wfile.write(server.data[start : start + 100] if server.ranges else server.data)

    real = downloads.CORPORA["hotpotqa-abstracts"]
    miniature = downloads.Download(real.url, len(data), hashlib.md5(data).hexdigest())
    monkeypatch.setitem(downloads.CORPORA, "hotpotqa-abstracts", miniature)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.data, server.ranges, server.starts = data, True, []
        server.partial = tmp_path / "corpora" / f"{real.url.rpartition('/')[2]}.partial"
        server.partial.parent.mkdir()
        address = f"http://127.0.0.1:{server.server_port}"
        server.settings = settings.model_copy(update={"corpus_mirror": address, "cache_dir": tmp_path})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_a_named_corpus_resumes_its_download_and_is_fetched_once(mirror, builder, ranges):
    mirror.ranges = ranges
    mirror.partial.write_bytes(mirror.data[:50])
    for _ in range(2):
        assert builder(settings=mirror.settings).build([Path("hotpotqa-abstracts")]).manifest.passages == 1
    assert mirror.starts == (list(range(50, len(mirror.data), 100)) if ranges else [0])


def test_a_download_with_the_wrong_checksum_is_deleted(mirror, builder):
    mirror.data = mirror.data[::-1]
    with pytest.raises(InputError, match="wrong checksum"):
        builder(settings=mirror.settings).build([Path("hotpotqa-abstracts")])
    assert not list(mirror.partial.parent.glob("*.bz2")) and not mirror.partial.exists()
