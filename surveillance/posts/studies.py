"""The language transfer study, and what it asks before it runs."""

from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Count

from modeling.studies import Study
from modeling.text.catalog import LANGUAGES, language_name
from surveillance.forms import Lines
from surveillance.posts import corpus
from surveillance.posts.models import Example


def labelled_languages() -> list[tuple[str, str]]:
    """The commonest first."""
    loaded = corpus.loaded_for("symptoms").filter(translated_from="")
    voted = Example.objects.filter(task="symptoms", votes__isnull=False)
    codes = [
        code
        for rows in (loaded, voted)
        for code, _ in rows.values_list("language").annotate(n=Count("*")).order_by("-n")
    ]
    return [(code, language_name(code)) for code in dict.fromkeys(codes) if code]


def source_languages() -> dict[str, str]:
    return {"en": LANGUAGES["en"], **dict(labelled_languages())}


class Translators(Lines):
    widget = forms.Textarea({"rows": 4})
    most = 4


class Transfer(forms.Form):
    target = forms.ChoiceField(
        label="Language to test on",
        help_text="One with texts labelled for symptoms, by your staff or in a loaded file.",
        choices=labelled_languages,
        initial=lambda: next(iter(dict(labelled_languages())), None),
        error_messages={"required": "Load labelled texts first, such as MedWeb's files."},
    )
    translators = Translators(
        label="Translation models",
        help_text="Optional: Hugging Face names, one on each line, such as "
        "Helsinki-NLP/opus-mt-en-es. Translated files that you loaded are used anyway.",
        required=False,
    )
    translate_from = forms.ChoiceField(
        label="Language that they translate from", choices=source_languages, initial="en"
    )
    seeds = forms.IntegerField(
        help_text="How often each experiment is run.", min_value=2, max_value=20, initial=5
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not settings.TEXT_ENCODER:
            self.add_error("target", "The study needs an encoder, and BELLWETHER_ENCODER is empty.")
        if given.get("translators") and given.get("translate_from") == given.get("target", ""):
            self.add_error("translate_from", "Choose another than the language to test on.")
        return given


TRANSFER = Study(
    "language-transfer",
    "symptoms",
    "Symptoms in another language",
    "How far do labels in one language go in another, and how many of its own does it need?",
    Transfer,
    "surveillance.posts.trainer.transfer_study",
)
