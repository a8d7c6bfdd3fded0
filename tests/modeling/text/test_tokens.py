from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.text.tokens import MAX_CHARACTERS, ngrams, split, units


def test_the_papers_example():
    assert ngrams("My tummy hurts") == [
        *("my", "tummy", "hurts"),
        *("my tummy", "tummy hurts"),
        "my tummy hurts",
    ]


def test_handles_and_links_are_replaced_and_hashtags_kept():
    words, _ = split("@Ann_1 I can't... #UpsetStomach https://t.co/x?y=1 &amp; 🤮")
    assert words == ["@ID", "i", "cant", "#upsetstomach", "@LINK", "🤮"]


def test_unspaced_script_gives_character_ngrams_beside_the_words():
    assert set(ngrams("ＦＬＵで熱。")) == {"flu", "で", "熱", "で熱"}


def test_a_handle_ends_where_japanese_starts():
    assert split("@ann熱がある") == (["@ID"], ["熱がある"])


def test_hindi_words_keep_their_vowel_signs():
    assert split("मुझे बुखार है।")[0] == ["मुझे", "बुखार", "है"]


def test_language_is_told_by_longer_plain_words():
    assert units("@ann no me #tbt duele 2024 熱") == ["duele", "熱"]


def test_only_the_start_of_a_huge_text_is_read():
    assert "end" not in ngrams("a " * MAX_CHARACTERS + "end")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text())
def test_any_text_gives_ngrams_that_fit_on_one_line(text):
    assert all(gram and "\n" not in gram for gram in ngrams(text))
