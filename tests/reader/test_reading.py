import pytest

from hoptrail.evidence.selector import EvidenceSelector
from hoptrail.reader.condenser import load_condenser
from hoptrail.reader.flan import FlanReader
from hoptrail.reader.generative import GenerativeReader
from hoptrail.reader.spans import snap
from hoptrail.runtime.generator import Generation, load_generator


@pytest.fixture(params=["main", "extractive"])
def reader(readers, request):
    return getattr(readers, request.param)


def test_a_name_keeps_its_accents(reader, passage):
    reading = reader.read(
        "Who composed Rusalka?", [passage("Rusalka", "Rusalka was composed by Antonín Dvořák.")]
    )
    assert (reading.text, reading.kind) == ("Antonín Dvořák", "span")


def test_the_extractor_can_say_that_there_is_no_answer(readers, passage):
    assert readers.extractive.read("Who founded Oslo?", [passage("Oslo", "Oslo is in Norway.")]).text is None


def test_a_yes_is_not_a_span(readers, passage):
    reading = readers.main.read("Is Oslo a city in Norway?", [passage("Oslo", "Oslo is a city in Norway.")])
    assert (reading.text, reading.kind) == ("yes", "yes_no")


def test_an_answer_at_the_end_of_a_very_long_passage_is_found(reader, passage):
    filler = [f"Crate {number} was counted on a rainy day." for number in range(150)]
    long = passage("Depot", [*filler, "The lighthouse keeper is called Ingrid Solberg."])
    assert reader.read("What is the lighthouse keeper called?", [long]).text == "Ingrid Solberg"


def test_the_evidence_is_the_bridge_and_the_answer(settings, passage):
    chain = [
        passage("Glass Tide", ["Glass Tide is a novel by Mira Holt.", "", "It sold well in winter."]),
        passage("Mira Holt", ["Mira Holt is a writer.", "She keeps bees.", "She was born in Tromsø."]),
    ]
    evidence = EvidenceSelector.load(settings).select(
        "Where was the author of Glass Tide born?", chain, "Tromsø"
    )
    cited = {(item.title, item.sentence) for item in evidence}
    assert cited - {("Mira Holt", 0)} == {("Glass Tide", 0), ("Mira Holt", 2)}


def test_an_option_label_is_no_answer_to_a_question_without_options(passage):
    class Labelling:
        window, count_tokens = 1024, len

        def generate(self, prompt, max_tokens):
            return Generation("(d)." if prompt.endswith("A:") else "90 days", 0.5)

    read = GenerativeReader(Labelling()).read
    assert (
        read("How long are backups kept?", [passage("IT", "Backups are kept for 90 days.")]).text == "90 days"
    )
    assert read("Which clause applies?", [passage("Lease", "The one that applies is (d).")]).text != "90 days"


@pytest.mark.parametrize("backend", ["ctranslate2", "torch"])
def test_one_pass_gives_the_answer_and_its_answerability(settings, passage, backend):
    generator = load_generator("google/flan-t5-base", settings.model_copy(update={"backend": backend}))
    read, route = (
        FlanReader(generator, load_condenser(settings), settings.preset).read,
        passage("API", "The route for posts is /users/{id}/posts."),
    )
    stated, lacking = read("What is the route for posts?", [route]), read("Who founded Oslo?", [route])
    assert stated.text == "/users/{id}/posts" and stated.answerability > 0.8
    assert lacking.answerability < 0.3
    forced, _ = generator.generate_watching("Say unanswerable", 8, ["unanswerable"], forbid=True)
    assert forced.text != "unanswerable"


@pytest.mark.parametrize(
    ("said", "span"),
    [
        ("\ufffdmain>", "<main>"),
        ("\ufffdривет мир", "Привет мир"),  # noqa: RUF001
        ("\ufffdid\ufffd", "{id}"),
        ("\ufffdtag", "tag"),
    ],
)
def test_characters_that_the_model_lacks_come_from_the_passage(said, span):
    assert snap(said, ["Put Привет мир and {id} in the <main> tag."]) == span


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        ("What symbol does a handle start with?", "Every handle starts with the @ symbol.", "@"),
        ("Where does Heron keep its cache?", "Heron keeps its cache in ~/.heron by default.", "~/.heron"),
    ],
)
def test_signs_are_part_of_an_answer(over, question, text, answer):
    assert over({"Manual": text}).ask(question, explain=False).answer == answer
