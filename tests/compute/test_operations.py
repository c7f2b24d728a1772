import pytest

from hoptrail.compute.operations import compute

TEXTS = {
    "Mira Holt": "Mira Holt (3 May 1901 – 2 May 1980) was a Norwegian film director. She was born in Bergen. "
    "She won the Polar Prize on 10 June 1950.",
    "Tomas Vey": "Tomas Vey (November 20, 1911 – January 5, 1961) was a Dutch film director. "
    "He was born in Delft. He won the Polar Prize on 4 March 1955.",
    "Ines Roca": "Ines Roca (born 1911) is a painter from Norway. She was born in Bergen.",
    "Calvus": "Calvus (82–47 BC) was a Roman poet.",
    "Varro": "Varro (116–27 BC) was a Roman scholar.",
    "The Last Tide": "The Last Tide is a 1948 drama film directed by Mira Holt. It runs for 95 minutes.",
    "First Frost": "First Frost is a 1939 comedy film directed by Tomas Vey. It runs for 2 hours.",
    "Mount Arn": "Mount Arn is a mountain in Chile. It is 3,100 metres high.",
    "Sil Peak": "Sil Peak is a mountain in Peru. It is 9,500 feet high.",
    "Kor": "Kor is a mountain in Chile. It is 3.4 km high.",
    "Aldby": "Aldby is a town that was founded in 1820. It has a population of 12,400.",
    "Norham": "Norham is a town that was founded in 1795. It has a population of 1.2 million.",
    "Blue Owls": "Blue Owls is a rock band of five members, formed in 1990.",
    "Red Kites": "Red Kites is a folk band of three members, formed in 1984.",
    "Salt War": "The Salt War was fought from 3 May 1540 to 9 June 1547.",
    "Reed War": "The Reed War was fought from 1 March 1601 to 20 March 1601.",
}
FILMS = ["The Last Tide", "First Frost", "Mira Holt", "Tomas Vey"]


@pytest.fixture(scope="module")
def computed(readers, passage):
    def run(question, texts=TEXTS):
        titles = [title for title in texts if title.lower() in question.lower()] or list(texts)
        titles = FILMS if "direct" in question and "Tide" in question else titles
        return compute(question, [passage(title, texts[title]) for title in titles], readers.extractive)

    return run


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who was born first, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("who is younger tomas vey or mira holt", "tomas vey"),
        ("Of Mira Holt and Tomas Vey, who is the elder?", "Mira Holt"),
        ("Between Mira Holt and Tomas Vey, whose birth came later?", "Tomas Vey"),
        ("Who has the earlier date of birth: Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Did Mira Holt or Tomas Vey pass away sooner?", "Tomas Vey"),
        ("Who died more recently, Mira Holt or Tomas Vey?", "Mira Holt"),
        ("Who died less recently, Mira Holt or Tomas Vey?", "Tomas Vey"),
        ("Who lived longer, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Which dead director is older, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Which live recording is longer, The Last Tide or First Frost?", "First Frost"),
        ("Of Mira Holt and Tomas Vey, which died younger?", "Tomas Vey"),
        ("Which director lived longer, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Of the two film directors Tomas Vey and Mira Holt, who is older?", "Mira Holt"),
        ("Which children's film came out first, The Last Tide or First Frost?", "First Frost"),
        ("Which women's band was formed first, Blue Owls or Red Kites?", "Red Kites"),
        ("Who had the shorter life, Tomas Vey or Mira Holt?", "Tomas Vey"),
        ("Who died younger, Mira Holt or Tomas Vey?", "Tomas Vey"),
        ("Who was older when they died, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Who was younger when they won the Polar Prize, Mira Holt or Tomas Vey?", "Tomas Vey"),
        ("Who won the Polar Prize first, Tomas Vey or Mira Holt?", "Mira Holt"),
        ("Who was born earlier, Calvus or Varro?", "Varro"),
        ("Who lived to a greater age, Calvus or Varro?", "Varro"),
        ("Which film came out later, First Frost or The Last Tide?", "The Last Tide"),
        ("Which is the older film, The Last Tide or First Frost?", "First Frost"),
        ("Which film is longer, The Last Tide or First Frost?", "First Frost"),
        ("Which film has the older director, First Frost or The Last Tide?", "The Last Tide"),
        ("Which film's director died first, The Last Tide or First Frost?", "First Frost"),
        ("Which film was directed by the younger person, The Last Tide or First Frost?", "First Frost"),
        ("Who was born later, the director of The Last Tide or the director of First Frost?", "Tomas Vey"),
        ("Which is higher, Sil Peak or Mount Arn?", "Mount Arn"),
        ("Which is the highest: Mount Arn, Kor or Sil Peak?", "Kor"),
        ("Of Kor, Sil Peak and Mount Arn, which is the lowest?", "Sil Peak"),
        ("Which town has the larger population, Aldby or Norham?", "Norham"),
        ("Which town is less populous, Aldby or Norham?", "Aldby"),
        ("Which town was founded earlier, Aldby or Norham?", "Norham"),
        ("Which band has fewer members, Blue Owls or Red Kites?", "Red Kites"),
        ("Which lasted longer, the Reed War or the Salt War?", "Salt War"),
        ("Is Mira Holt older than Tomas Vey?", "yes"),
        ("Was Mira Holt born after Tomas Vey?", "no"),
        ("Did Tomas Vey die before Mira Holt was born?", "no"),
        ("Did Mira Holt outlive Tomas Vey?", "yes"),
        ("Was Tomas Vey born before or after Mira Holt?", "after"),
        ("Is Sil Peak taller than Mount Arn?", "no"),
        ("Does Norham have more inhabitants than Aldby?", "yes"),
        ("How many years older was Mira Holt than Tomas Vey?", "10 years"),
        ("What is the age difference between Tomas Vey and Mira Holt?", "10 years"),
        ("How many years after Norham was Aldby founded?", "25 years"),
        ("How many years passed between the death of Tomas Vey and the death of Mira Holt?", "19 years"),
        ("How much higher is Kor than Mount Arn, in metres?", "300 metres"),
        ("What is the difference in height between Mount Arn and Sil Peak?", "204.4 metres"),
        ("How many more members does Blue Owls have than Red Kites?", "2"),
        ("What is the combined population of Aldby and Norham?", "1,212,400"),
        ("How old was Mira Holt when she died?", "78"),
        ("At what age did Tomas Vey die?", "49"),
        ("At what age did Mira Holt win the Polar Prize?", "49"),
        ("How old was Mira Holt when Tomas Vey was born?", "10"),
        ("How old was Tomas Vey on 20 November 1931?", "20"),
        ("How old was the director of The Last Tide when it was released?", "46 or 47"),
        ("How many years longer did Mira Holt live than Tomas Vey?", "29 years"),
        ("Who has been dead longer, Mira Holt or Tomas Vey?", "Tomas Vey"),
        ("Kor vs Mount Arn: which is higher?", "Kor"),
        ("Between Kor and Sil Peak, which is higher?", "Kor"),
        ("Mira Holt and Tomas Vey: who was born first?", "Mira Holt"),
        ("When Tomas Vey was born, how old was Mira Holt?", "10"),
        ("Tomas Vey died at what age?", "49"),
        ("How old did Tomas Vey live to be?", "49"),
        ("What is the difference in lifespan between Mira Holt and Tomas Vey?", "29 years"),
        ("How many months longer did Mira Holt live than Tomas Vey?", "358 months"),
        ("How many years after Tomas Vey was born did Mira Holt die?", "68 years"),
        ("What is the combined height of Kor and Mount Arn in metres?", "6,500 metres"),
        ("Were Mira Holt and Tomas Vey born in the same century?", "yes"),
        ("Do Mira Holt and Tomas Vey share a birthday?", "no"),
        ("Are Kor and Mount Arn the same height?", "no"),
        ("How long did Tomas Vey live?", "49 years"),
        ("How many days did the Reed War last?", "19 days"),
        ("Do Mira Holt and Ines Roca have the same nationality?", "yes"),
        ("Are the directors of The Last Tide and First Frost from the same country?", "no"),
        ("Are Mount Arn and Sil Peak in different countries?", "yes"),
        ("Were Mira Holt and Ines Roca born in the same city?", "yes"),
        ("Were Tomas Vey and Ines Roca born in the same year?", "yes"),
    ],
)
def test_the_answer_is_exact_however_it_is_asked(computed, question, answer):
    reading = computed(question)
    assert reading and (reading.text, reading.kind) == (answer, "computed")


@pytest.mark.parametrize(
    "question",
    [
        "Who is older, Tomas Vey or Ines Roca?",
        "Who died first, Mira Holt or Ines Roca?",
        "Who is older, Mira Holt or Zed Quill?",
        "Who is the oldest, Zed Quill, Mira Holt or Tomas Vey?",
        "Who was not born first, Tomas Vey or Mira Holt?",
        "Who was the first wife of a king, Mira Holt or Ines Roca?",
        "Who is more famous, Tomas Vey or Mira Holt?",
        "Who lived longer in Paris, Tomas Vey or Mira Holt?",
        "Which band split up first, Blue Owls or Red Kites?",
        "Which burned first, Aldby or Norham?",
        "Which fell first, Aldby or Norham?",
        "Who published first, Tomas Vey or Mira Holt?",
        "Is Mount Arn twice as high as Kor or higher than Kor?",
        "Who was born later in the year, Tomas Vey or Mira Holt?",
        "Who came first, Tomas Vey or Mira Holt?",
        "Are Tomas Vey and Mira Holt the same age?",
        "Was Mira Holt older than Tomas Vey when he died?",
        "Which had the larger population in 1990, Aldby or Norham?",
        "How old was Tomas Vey in 1980?",
        "How many decades older was Mira Holt than Tomas Vey?",
        "Which country borders " + "Peru, " * 150 + "and Chile?",
        "Which of the two men's fathers was born first, Tomas Vey or Mira Holt?",
        "Which of the two songs by Blue Owls and Red Kites was released first?",
        "Which of the men's fathers was born first, Tomas Vey or Mira Holt?",
        "Which of the two films starring Tomas Vey and Mira Holt is older?",
        "Who married first, Tomas Vey or Mira Holt?",
        "Who has the older brother, Tomas Vey or Mira Holt?",
        "Which film has the older producer, The Last Tide or First Frost?",
        "Which is the second highest: Mount Arn, Kor or Sil Peak?",
        "Which band has more albums, Blue Owls or Red Kites?",
        "Where was the older of Mira Holt and Tomas Vey born?",
        "How many years older was Tomas Vey than Mira Holt?",
        "Were Mira Holt and Tomas Vey both born before 1905?",
        "How old was Ines Roca when she died?",
        "When was Mira Holt born?",
    ],
    ids=lambda question: question[:70],
)
def test_nothing_is_computed_when_the_question_or_a_value_is_unclear(computed, question):
    assert computed(question) is None


def test_the_values_and_the_bridges_are_shown_where_they_stand(computed):
    reading = computed("Which film has the director who died later, First Frost or The Last Tide?")
    assert [(value.subject, value.attribute, value.text) for value in reading.values] == [
        ("Tomas Vey", "died", "January 5, 1961"),
        ("Mira Holt", "died", "2 May 1980"),
    ]
    assert all(TEXTS[value.subject][value.start : value.end] == value.text for value in reading.values)
    assert [step.answer for step in reading.steps] == ["Tomas Vey", "Mira Holt"]


def test_two_things_in_one_note_are_compared(computed):
    note = {"site notes": "The north tower is 42 m tall. The south tower is 150 feet tall."}
    assert computed("Which is taller, the north tower or the south tower?", note).text == "the south tower"


@pytest.mark.parametrize(
    ("question", "ann", "bob", "answer"),
    [
        ("Who is older, Ann or Bob?", "was born on 3 May 1950.", "was born in June 1949.", "Bob"),
        ("Who is older, Ann or Bob?", "is 34 years old.", "is 29 years old.", "Ann"),
        (
            "Who lived longer, Ann or Bob?",
            "was born in 1900 and died in 1990.",
            "(1920–1999) was a poet.",
            "Ann",
        ),
        (
            "Who died first, Ann or Bob?",
            "(1900–1950) was a poet.",
            "(born 1910) is a poet. His wife died in 1940.",
            None,
        ),
        ("Who has more cows, Ann or Bob?", "has more than 100 cows.", "has 120 cows.", None),
        ("Who has more cows, Ann or Bob?", "has more than 100 cows.", "has 80 cows.", "Ann"),
        ("Who has more cows, Ann or Bob?", "has half a million cows.", "has 700,000 cows.", None),
        ("Who married first, Ann or Bob?", "married before 1900.", "married in 1890.", None),
    ],
)
def test_values_are_read_as_notes_give_them(computed, question, ann, bob, answer):
    reading = computed(question, {"Ann": f"Ann {ann}", "Bob": f"Bob {bob}"})
    assert (reading and reading.text) == answer
