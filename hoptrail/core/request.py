"""A question with what may come with it, as the command line, HTTP and Python all take it."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from hoptrail.core.errors import InputError, first_problem
from hoptrail.core.limits import (
    MAX_CHOICE_CHARS,
    MAX_CHOICES,
    MAX_OWN_CHARS,
    MAX_OWN_PASSAGES,
    MAX_PATH_CHARS,
    MAX_PATHS,
    MAX_QUESTION_CHARS,
    MAX_TURNS,
    check_question,
)
from hoptrail.core.text import WORD


def _accepted_by(check: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> str:
        try:
            check(text)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from None
        return text

    return AfterValidator(validate)


def _check_choice(choice: str) -> None:
    if not WORD.search(choice):
        raise InputError("A choice needs a letter or a digit.")


def _check_path(path: str) -> None:
    if not path.strip():
        raise InputError("A path is empty; name a file or a folder.")


Question = Annotated[
    str,
    _accepted_by(check_question),
    Field(json_schema_extra={"minLength": 1, "maxLength": MAX_QUESTION_CHARS}),
]
Choice = Annotated[str, Field(max_length=MAX_CHOICE_CHARS), _accepted_by(_check_choice)]
ScopePath = Annotated[str, Field(max_length=MAX_PATH_CHARS), _accepted_by(_check_path)]


class Turn(BaseModel):
    """An earlier question and its answer. An answer object will do."""

    model_config = ConfigDict(from_attributes=True)

    question: Question
    answer: str | None = Field(default=None, max_length=4 * MAX_QUESTION_CHARS)

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, value: Any) -> Any:
        is_pair = isinstance(value, list | tuple) and len(value) == 2
        return {"question": value[0], "answer": value[1]} if is_pair else value


class OwnPassage(BaseModel):
    """A passage to answer from. A string is one without a title."""

    model_config = ConfigDict(from_attributes=True)

    title: str = Field("", max_length=MAX_QUESTION_CHARS)
    text: str = Field(max_length=MAX_OWN_CHARS)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        return {"text": value} if isinstance(value, str) else value


class Search(BaseModel):
    question: Question = Field(examples=["Where was the composer of the opera Rusalka born?"])
    passages: list[OwnPassage] | None = Field(
        default=None,
        min_length=1,
        max_length=MAX_OWN_PASSAGES,
        description="Answer from these, and not the index.",
    )
    history: list[Turn] = Field(
        default=[], max_length=MAX_TURNS, description="Earlier turns, the latest last."
    )
    within: list[ScopePath] = Field(
        default=[],
        max_length=MAX_PATHS,
        description="Search only these files and folders, each by its path within its source folder.",
    )

    @classmethod
    def of(cls, question: str, **fields: Any) -> Self:
        check_question(question)
        try:
            return cls(question=question, **fields)
        except ValidationError as error:
            raise InputError(f"{first_problem(error)}.") from None

    @field_validator("passages")
    @classmethod
    def _have_some_text(cls, passages: list[OwnPassage] | None) -> list[OwnPassage] | None:
        if passages and not any(WORD.search(passage.text) for passage in passages):
            raise ValueError("They have no text")
        if sum(len(passage.text) for passage in passages or ()) > MAX_OWN_CHARS:
            raise ValueError(f"They have more than {MAX_OWN_CHARS:,} characters; index them instead")
        return passages

    @model_validator(mode="after")
    def _have_one_corpus(self) -> Self:
        if self.passages and self.within:
            raise ValueError("`within` names files of the index, which `passages` replace; give only one")
        return self


class Request(Search):
    choices: list[Choice] = Field(
        default=[], max_length=MAX_CHOICES, description="The answer is one of these."
    )
