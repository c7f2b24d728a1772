import pytest

from hoptrail.core.errors import InputError
from hoptrail.core.limits import check_question
from hoptrail.core.settings import Settings


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("", "empty"),
        (" \n\t", "empty"),
        ("\0\u200b", "empty"),
        ("x" * 1001, "1,001"),
        ("a \ud800", "Unicode"),
    ],
)
def test_an_unacceptable_question_is_refused_with_the_cause(question, cause):
    with pytest.raises(InputError, match=cause):
        check_question(question)


def test_a_question_becomes_one_printable_line():
    assert check_question("  Who\0wrote\r\n it? ") == "Who wrote it?"


def test_a_bad_setting_is_named(monkeypatch):
    with pytest.raises(InputError, match="no setting presset"):
        Settings.load(presset="fast")
    monkeypatch.setenv("HOPTRAIL_MAX_HOPS", "99")
    with pytest.raises(InputError, match="max_hops"):
        Settings.load()
