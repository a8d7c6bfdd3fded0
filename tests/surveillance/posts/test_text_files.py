import pytest

from surveillance.posts.texts import TEXTS
from surveillance.sources.reading import Refusal, read


def read_texts(content):
    return read(content.encode(), [TEXTS])


def test_ids_stay_text_and_an_empty_text_is_kept():
    reading = read_texts('id,text\n007,"Sick, so\nsick"\n008,\n009,NA\n')
    assert reading.dataset == "texts"
    assert reading.frame.to_dict("list") == {
        "id": ["007", "008", "009"],
        "text": ["Sick, so\nsick", "", "NA"],
    }
    assert reading.problems == []


def test_language_and_labels_are_read():
    frame = read_texts("id,language,text,fever,cough\n1,JA,熱がある,1,0\n").frame
    assert frame.to_dict("records") == [
        {"id": "1", "text": "熱がある", "language": "ja", "cough": 0, "fever": 1}
    ]


def test_a_bad_label_is_listed_and_its_text_kept():
    reading = read_texts("id,text,sick\n1,ugh,yes\n2,hmm,perhaps\n")
    assert reading.frame["sick"].isna().tolist() == [False, True]
    assert [(problem.line, problem.column) for problem in reading.problems] == [(3, "sick")]


def test_labels_without_texts_are_refused():
    with pytest.raises(Refusal, match="no column “text”"):
        read_texts("id,sick\n1,1\n")
