import pytest

from hoptrail import Hoptrail
from hoptrail.core.identifiers import identifiers
from hoptrail.index.build import Builder

STAFF = [("Al Moe", "Ops"), ("Bo Ek", "Sales"), ("Cy Li", "Ops"), ("Di Holt", "Ops"), ("Eli Ray", "Sales")]


@pytest.fixture
def indexed(tmp_path, settings):
    def build(files, embedder="static"):
        for name, text in files.items():
            (tmp_path / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "files" / name).write_text(text)
        Builder(tmp_path / "index", settings, embedder=embedder).build([tmp_path / "files"])
        return Hoptrail.open(tmp_path / "index")

    return build


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is it C#, C++ or .NET?", ["c#", "c++", ".net"]),
        ("ERR_IO (E-4012) in v1.2.3.", ["err_io", "e-4012", "v1.2.3"]),
        ("Mail al@x.org the /var/log/app.log", ["al@x.org", "var/log/app.log", "app.log"]),
        ("A well-known U.S. firm, 1990-1995, paid 3.5 and/or #1.", []),
    ],
)
def test_an_identifier_is_a_word_with_signs_that_prose_does_not_use(text, expected):
    assert identifiers(text) == expected


@pytest.mark.parametrize("names", [["C", "C#", "C++", "F#"], ["1.2.3", "1.3.2", "3.2.1"]])
def test_identifiers_with_the_same_words_are_told_apart(indexed, names):
    hoptrail = indexed(
        {f"{n}.md": f"The {name} course is taught by tutor {n}0." for n, name in enumerate(names)}
    )
    found = [hoptrail.search(f"Who teaches the {name} course?").passages[0].text for name in names]
    assert [text.split()[1] for text in found] == names


def test_a_file_is_found_by_its_name(indexed):
    hoptrail = indexed(
        {f"lease_{n}.{kind}": f"The rent is {n}{len(kind)} crowns." for n in "ab" for kind in ("md", "txt")}
    )
    assert hoptrail.search("What is the rent in lease_b.txt?").passages[0].source.endswith("lease_b.txt")


def test_copies_do_not_crowd_out_the_next_hop(indexed):
    files = {f"backup{n}/heron.md": "# Project Heron\n\nProject Heron is led by Ida Voss." for n in range(60)}
    note = "Project Heron is on track in week {}. The leader of Project Heron was in the office all day."
    files |= {f"weekly/{n}.md": f"# Weekly note {n}\n\n{note.format(n)}" for n in range(60)}
    files["ida.md"] = "# Ida Voss\n\nIda Voss joined in 2018 and works in the Orrin office."
    found = indexed(files).search("In which office does the leader of Project Heron work?").passages
    assert sorted(passage.title.split()[0] for passage in found) == ["Ida", "Project", "Weekly", "Weekly"]


def test_a_copy_in_the_folder_that_the_question_names_is_the_one_found(indexed):
    hoptrail = indexed({f"{firm}/lease.txt": "The rent is 500 pounds." for firm in ("Acme", "Borg", "Cole")})
    assert hoptrail.search("What is the rent of Borg?").passages[0].source.endswith("Borg/lease.txt")


def test_a_paraphrase_is_found_by_the_transformer(indexed):
    files = {
        f"{n}.txt": f"Anyone here can book room {n} with the {word} desk."
        for n, word in enumerate("ABCDEFGH")
    }
    files["pay.txt"] = "The minimum salary at the company is £21,000 a year."
    found = indexed(files, "auto").search("What's the lowest anyone here can earn?").passages
    assert found[0].text == files["pay.txt"]


def test_a_result_has_the_whole_set_that_is_asked_for(indexed):
    hoptrail = indexed({"staff.csv": "Name,Team\n" + "".join(f"{name},{team}\n" for name, team in STAFF)})
    result = hoptrail.search("How many people are in the Ops team?", top=3)
    members = [f"Name: {name}; Team: Ops" for name in ("Al Moe", "Cy Li", "Di Holt")]
    assert [p.text for p in result.set.passages] == sorted(p.text for p in result.passages) == members
    assert result.to_dict()["set"]["conditions"] == [["Team", "Ops"]] and result.set.complete
    assert hoptrail.search("Which team is Bo Ek in?").set is None


def test_a_document_comes_with_the_one_that_amends_it(indexed):
    files = {
        f"{n}.md": f"# Notice {n}\n\nHow long a {kind} permit is valid varies."
        for n, kind in enumerate(["fishing", "diving", "parking"])
    }
    files["rules.md"] = "# Mooring Rules 2019\n\nA mooring permit is valid for 90 days."
    files["new.md"] = "# Amendment 1 to the Mooring Rules\n\nThe period is extended to 150 days."
    found = indexed(files).search("How long is a mooring permit valid?", top=2).passages
    assert {passage.title for passage in found} == {"Mooring Rules 2019", "Amendment 1 to the Mooring Rules"}


def test_an_acronym_is_searched_with_its_long_form(indexed):
    files = {"glossary.md": "CGO stands for Coastal Grants Office."}
    files |= {
        f"{n}.md": f"The {body} is chaired by {name}."
        for n, (body, name) in enumerate([("Vessel Panel", "Al Moe"), ("Coastal Grants Office", "Bo Ek")])
    }
    result = indexed(files).search("Who chairs the CGO?")
    assert "Coastal Grants Office" in result.read_as and any("Bo Ek" in hop.text for hop in result.chain)
