import json

import pytest

from hoptrail.core.errors import InputError

STAFF = {
    "staff": [
        {"id": 1, "fullName": "Al Moe", "address": {"city": "Oslo"}, "pets": [{"kind": "cat", "age": 3}]},
        {"id": 2, "fullName": "Bo Ek", "address": {"city": "Rome"}},
    ]
}
STAFF_YAML = """staff:
  - {id: 1, fullName: Al Moe, address: {city: Oslo}, pets: [{kind: cat, age: 3}]}
  - id: 2
    fullName: Bo Ek
    address:
      city: Rome
"""
STAFF_TOML = """[[staff]]
id = 1
fullName = "Al Moe"
address.city = "Oslo"
pets = [{kind = "cat", age = 3}]
[[staff]]
id = 2
fullName = "Bo Ek"
[staff.address]
city = "Rome"
"""


@pytest.fixture
def placed(tmp_path, read):
    def of(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return [(passage.section, passage.text) for passage in read(tmp_path / name)]

    return of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"), [("d.json", json.dumps(STAFF)), ("d.yaml", STAFF_YAML), ("d.toml", STAFF_TOML)]
)
def test_a_nested_object_stays_with_its_owner(placed, name, text, encoding):
    assert placed(name, text.replace("\n", "\r\n"), encoding) == [
        ("staff", "id: 1; full Name: Al Moe; address city: Oslo"),
        ("staff > Al Moe > pets", "kind: cat; age: 3"),
        ("staff", "id: 2; full Name: Bo Ek; address city: Rome"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "d.yml",
            "country: NO\nversion: 1.10\nat: 12:30\nkey: !Ref Bucket",
            [(None, "country: NO; version: 1.10; at: 12:30; key: Bucket")],
        ),
        (
            "d.yml",
            "base: &b {port: 1, tls: on}\nlive: {<<: *b, port: 2}",
            [("base", "port: 1; tls: on"), ("live", "port: 2; tls: on")],
        ),
        ("d.yml", "a: 1\n# b: 2\n---\na: 3", [(None, "a: 1"), (None, "a: 3")]),
        (
            "d.toml",
            "[server]\nrate = 1.50\nsince = 2024-03-01",
            [("server", "rate: 1.50; since: 2024-03-01")],
        ),
        ("d.json", '{"rows": [["Name", "Age"], ["Al", 3]]}', [("rows", "Name: Al; Age: 3")]),
        ("d.json", '[{"id": 7, "lines": [{"qty": 2}]}]', [(None, "id: 7"), ("id: 7 > lines", "qty: 2")]),
    ],
)
def test_values_stay_as_they_are_typed(placed, name, text, expected):
    assert placed(name, text) == expected


def test_the_objects_of_one_list_are_rows_of_one_table(tmp_path, read):
    (tmp_path / "d.json").write_text(json.dumps(STAFF))
    al, cat, bo = (passage.row for passage in read(tmp_path))
    assert al.table == bo.table != cat.table and (bo.number, bo.rows) == (1, 2)
    assert bo.cells == (("id", "2"), ("full Name", "Bo Ek"), ("address city", "Rome"))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("d.yaml", "a: 1\nb: [", "line 3"),
        ("d.toml", "a = 1\nb = ?", "line 2"),
        ("d.yaml", "- " * 50_000, "nests more than"),
        (
            "d.yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "more than 5,000,000 values",
        ),
    ],
    ids=["yaml", "toml", "deep", "aliases"],
)
def test_a_malformed_or_boundless_file_is_refused_with_the_cause(placed, name, text, cause):
    with pytest.raises(InputError, match=cause):
        placed(name, text)


def test_a_record_keeps_its_other_fields(write_lines, read):
    short, long = {"text": "I object.", "author": "Al", "vector": [0.5] * 64}, "It rained all day. " * 300
    first, *others = read(write_lines(short, {"text": long, "metadata": {"url": "u://a", "author": "Bo"}}))
    assert first.text == "I object.\n\nauthor: Al"
    assert len(others) > 1 and {(p.section, p.source) for p in others} == {("author: Bo", "u://a")}


@pytest.mark.parametrize(
    ("name", "text", "section", "passage"),
    [
        ("d.json", '{"columns": ["city", "pop"], "data": [["Ayr", 46]]}', "data", "city: Ayr; pop: 46"),
        ("d.yaml", "base: {tries: 3}\nprod: {hosts: [{ip: a}]}\n---\nx: y", "prod > hosts", "ip: a"),
        (
            "d.yaml",
            "kind: Job\nmetadata: {name: dump}\nsteps: [{run: a}]\n---\nx: y",
            "dump > steps",
            "run: a",
        ),
        (
            "d.jsonl",
            '{"title": "Fern", "text": "Likes shade.", "grower": {"name": "Ola"}}',
            None,
            "Likes shade.\n\ngrower > name: Ola",
        ),
    ],
)
def test_a_value_keeps_its_own_key_and_owner(tmp_path, read, name, text, section, passage):
    (tmp_path / name).write_text(text)
    assert (section, passage) in [(found.section, found.text) for found in read(tmp_path / name)]
