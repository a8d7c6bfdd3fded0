import numpy as np
import pandas as pd
import pytest

from modeling.errors import CannotFit
from modeling.text.transfer import corpora, trials
from modeling.text.transfer.corpora import LABELS, Corpus
from modeling.text.transfer.study import language_transfer
from modeling.text.transfer.translation import translate


def texts(language, ill, well, **more):
    """Sixty parallel sentences, of which one word decides the fever."""
    numbers = np.arange(60)
    rows = pd.DataFrame(0, numbers, LABELS).assign(fever=numbers % 3 == 0).astype(int)
    return rows.assign(
        sentence=numbers.astype(str),
        text=np.where(rows.fever, ill, well),
        kept_apart=numbers >= 36,
        **{"language": language, "translated_from": "", "translator": ""} | more,
    )


@pytest.fixture
def study(tiny_encoder, monkeypatch):
    monkeypatch.setattr(trials, "STEPS", 60)
    monkeypatch.setattr(trials, "SHARES", (0.01, 1.0))
    monkeypatch.setattr("modeling.text.transfer.projection.POINTS_EACH", 25)
    monkeypatch.setattr(corpora, "starter_examples", lambda task: texts("en", "eggs", "rice"))

    def study(*sets, **options):
        found = language_transfer(
            pd.concat(sets), target="ja", encoder=tiny_encoder, seeds=2, **options
        )
        return {table.title: table.rows for table in found.tables}

    return study


def test_with_parallel_texts_and_translations_every_experiment_runs(study, monkeypatch):
    words = {"食": "毒", "soup": "中"}
    monkeypatch.setattr(corpora, "translate", lambda texts, *how: [words[t] for t in texts])
    loaded = texts("ja", "毒", "中", translated_from="zh", translator="acme")[:36]
    sets = texts("ja", "毒", "中"), texts("zh", "食", "soup"), loaded
    tables = study(*sets, translators=["a/model"], translate_from="zh")
    exact = tables["Each way of training"].set_index(["Experiment", "Trained on"])["Exact match"]
    assert exact["Majority baseline", "Nothing"] == pytest.approx(2 / 3)
    assert exact["Same language"].to_dict() == {"Chinese": 1, "Japanese": 1}
    assert list(exact["Zero-shot"].index) == ["Chinese", "English starter"]
    assert exact["Translation"].to_dict() == {
        "Chinese translated by a/model": 1,
        "Chinese translated by acme": 1,
        "Chinese in 2 translations": 1,
    }
    mixing = tables["Mixing in Japanese texts"].set_index("Also trained on").Examples
    assert mixing["Chinese in 2 translations"].tolist() == [72 + 1, 72 + 36]
    assert "What the loaded texts don’t allow" not in tables
    assert tables["Where the encoder puts each language"].groupby("Link").size().min() >= 2
    assert "毒" not in str([table.to_dict() for table in tables.values()])


def test_with_one_language_it_says_what_is_missing(study):
    tables = study(texts("ja", "毒 eggs!", "中 中"))
    assert tables["What the loaded texts don’t allow"]["Not run"].tolist() == [
        "Zero-shot from texts that people labelled",
        "Machine translation",
        "Parallel sentences in the plot",
    ]
    assert tables["Vocabulary overlap"].iloc[0, 2:].tolist() == [3, 2, 1, 25]


def test_the_starter_is_a_source_in_english_alone():
    starter = corpora.gather(texts("ja", "毒", "中"), "ja")[-1]
    assert all(letter.isascii() for letter in "".join(starter.rows.text) if letter.isalpha())


def test_no_test_sentence_is_learnt_in_another_language():
    target = Corpus("Japanese", "ja", texts("ja", "毒", "中"))
    source = Corpus("Chinese", "zh", texts("zh", "食", "soup").assign(kept_apart=False))
    learnt = trials.Trial(trials.ZERO_SHOT, "Chinese", (source,), target).examples(seed=0)
    assert learnt.sentence.astype(int).tolist() == list(range(36))


def test_a_translator_answers_in_order_and_only_for_its_languages(tiny_encoder, tmp_path):
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder)
    size = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    config = T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **size)
    config.task_specific_params = {"translation_en_to_de": {"prefix": "after: "}}
    T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    pair = ["really enjoyed the soup", "rice"]
    translated = translate(pair, str(tmp_path), "en", "de")
    assert translate(pair[::-1], str(tmp_path), "en", "de") == translated[::-1]
    with pytest.raises(CannotFit, match="doesn't translate from 'en' to 'ja'"):
        translate(pair, str(tmp_path), "en", "ja")
