import pytest

from hoptrail import Hoptrail
from hoptrail.index.build import Builder
from hoptrail.index.documents import Document
from hoptrail.train.episodes import without_case_or_punctuation


def trail(result):
    return [hop.title for hop in result.chain]


def gold(question):
    return list(dict.fromkeys(title for title, _ in question["supporting_facts"]))


@pytest.mark.parametrize("hops", [1, 2, 3])
def test_the_loop_takes_as_many_hops_as_the_question_needs(sample, sample_questions, hops):
    questions = [question for question in sample_questions if len(gold(question)) == hops]
    exact = [set(trail(sample.search(q["question"]))) == set(gold(q)) for q in questions]
    assert sum(exact) > len(exact) / 2


def test_the_hop_limit_is_kept(sample_questions):
    hoptrail = Hoptrail.open(max_hops=1)
    assert {hoptrail.search(question["question"]).hops for question in sample_questions} == {1}


def test_careless_typing_finds_the_same_trail(sample):
    question = "Where was the composer of the opera Rusalka born?"
    for typed in (
        without_case_or_punctuation(question),
        question.upper(),
        question.replace("Rusalka", "Rusalak"),
    ):
        assert trail(sample.search(typed)) == ["Rusalka (opera)", "Antonín Dvořák"]


def test_query_syntax_is_just_text(sample):
    assert "Rusalka (opera)" in trail(sample.search('title:"Rusalka* (opera^2 -composer ~ [a TO z] \\'))


@pytest.mark.parametrize(
    "question", ["zxqvj wkkpfh?", "Who is it?", "谁写了这部歌剧", "Кто написал оперу?", "?!"]
)
def test_a_question_that_matches_nothing_gets_no_answer_and_no_error(sample, question):
    answer = sample.ask(question)
    assert (answer.answer, answer.kind, answer.hops, answer.passages) == (None, "none", 0, ())


def test_an_index_without_vectors_is_searched_too(tmp_path, settings, write_lines):
    records = [{"title": "Glass Tide", "text": "Glass Tide is a novel by Mira Holt."}]
    records.append({"title": "Mira Holt", "text": "Mira Holt is a writer who was born in Bergen."})
    Builder(tmp_path / "index", settings, dense=False).build([write_lines(*records)])
    found = Hoptrail.open(tmp_path / "index").search("Where was the author of Glass Tide born?")
    assert trail(found) == ["Glass Tide", "Mira Holt"]


def test_a_hyperlink_leads_through_a_redirect_where_the_text_names_no_title(tmp_path, settings, write_lines):
    records = [
        {
            "title": "Glass Tide",
            "text": 'Glass Tide is a novel by <a href="M.%20Holt">a Norwegian author</a>.',
        },
        {"title": "Jon Berg", "text": "Jon Berg is an author who was born in Oslo."},
        {
            "title": "Mira Holt",
            "text": "Mira Holt is an author who was born in Bergen.",
            "redirects": ["M. Holt"],
        },
    ]
    Builder(tmp_path / "index", settings).build([write_lines(*records)])
    chain = Hoptrail.open(tmp_path / "index").search("Where was the author of Glass Tide born?").chain
    assert [(hop.title, hop.via) for hop in chain] == [("Glass Tide", "title"), ("Mira Holt", "link")]


def test_a_mention_leads_to_the_right_paragraph_of_a_long_article(over):
    padding = " The weather of those years was mild, and little else about them has been recorded." * 3
    topics = ["kept bees", "sailed often", "wrote plays", "taught Latin", "grew roses", "collected stamps"]
    paragraphs = ["Mira Holt is a Norwegian writer.", *(f"For a time she {topic}." for topic in topics)]
    paragraphs.insert(5, "She was buried in the cemetery at Stavanger.")
    article = "\n\n".join(paragraph + padding for paragraph in paragraphs)
    hoptrail = over({"Glass Tide": "Glass Tide is a novel by Mira Holt.", "Mira Holt": article})
    found = hoptrail.search("In which cemetery was the author of Glass Tide buried?")
    assert found.chain[0].title == "Glass Tide" and "Stavanger" in found.chain[-1].text


def test_a_chain_may_use_two_paragraphs_of_one_document(over):
    padding = " This page is reviewed each spring, and changes to it are announced to the whole team." * 4
    paragraphs = [
        "The billing service is maintained by Ingrid Solberg.",
        "Laptops are replaced every third year.",
        "Ingrid Solberg works from the office in Stavanger.",
        "Jonas Lind works from the office in Malmö.",
    ]
    hoptrail = over({"Handbook": "\n\n".join(paragraph + padding for paragraph in paragraphs)})
    found = hoptrail.search("From which office does the person who maintains the billing service work?")
    assert {hop.text.removesuffix(padding) for hop in found.chain} == {paragraphs[0], paragraphs[2]}


def test_notes_with_numbers_for_titles_are_followed_by_their_names(sample, over):
    notes = over({str(number): passage.text for number, passage in enumerate(sample.corpus.passages)})
    chain = notes.search("Where was the composer of the opera Rusalka born?").chain
    assert [hop.text.split()[0] for hop in chain] == ["Rusalka", "Antonín"]


def test_a_passage_that_thousands_mention_does_not_flood_the_beam(over):
    farms = {f"Farm {number}": f"Farm {number} is a farm in Norway." for number in range(3000)}
    hoptrail = over(
        {
            "Glass Tide": "Glass Tide is a novel set in Norway.",
            "Norway": "Norway is a country. Its capital is Oslo.",
        }
        | farms
    )
    found = hoptrail.search("What is the capital of the country where Glass Tide is set?", top=100)
    assert trail(found) == ["Glass Tide", "Norway"] and len(found.passages) < 60


def test_a_raised_limit_allows_a_chain_of_five(settings):
    texts = {
        "Glass Tide": "Glass Tide is a 1961 film directed by Mira Holt.",
        "Mira Holt": "Mira Holt was a film maker who studied at Varden College.",
        "Varden College": "Varden College is an academy of the arts, founded by Jonas Ekre.",
        "Jonas Ekre": "Jonas Ekre was a merchant who was born in Skarvik.",
        "Skarvik": "Skarvik is a fishing port with a population of 4,210.",
        "Lunde": "Lunde is a market town with a population of 9,800.",
        "Edda Moe": "Edda Moe was a painter who was born in Lunde.",
    }
    documents = [Document.of(title, text) for title, text in texts.items()]
    question = (
        "What is the population of the birthplace of the founder of the college "
        "where the director of Glass Tide studied?"
    )
    raised = Hoptrail.over(documents, settings.model_copy(update={"max_hops": 6}))
    assert trail(raised.search(question)) == list(texts)[:5]
    assert Hoptrail.over(documents, settings).search(question).hops <= 4
