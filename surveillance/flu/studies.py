"""The flu studies, and what each asks before it runs."""

from typing import Any

from django import forms

from modeling.flu import catalog
from modeling.studies import Study
from surveillance.flu import reports
from surveillance.forms import Terms

SEARCH_MODELS = ["en", "mten", "gp", "mtgp"]


def group_field(label: str = "Places", position: int = 0) -> forms.ChoiceField:
    def choices() -> list[tuple[str, str]]:
        return [(key, group.label) for key, group in reports.groups().items()]

    return forms.ChoiceField(
        label=label,
        choices=choices,
        initial=lambda: [*reports.groups()][position] if reports.groups() else None,
        error_messages={"required": "Load flu reports first."},
    )


def models_field(initial: list[str]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        choices=[(name, name) for name in catalog.MODELS],
        initial=initial,
        widget=forms.CheckboxSelectMultiple,
    )


class Seasons(forms.Form):
    group = group_field()
    seasons = forms.IntegerField(
        label="Seasons to test on",
        help_text="The latest whole ones. A season runs from September to August.",
        min_value=1,
        max_value=30,
        initial=2,
    )


class Comparison(Seasons):
    models = models_field(["blend", "last-week", "en", "mtgp"])
    train_years = forms.IntegerField(
        label="Years to learn from", help_text="Empty for all.", min_value=1, required=False
    )
    report_lag = forms.IntegerField(
        label="Age of the newest report, in weeks", min_value=1, max_value=6, initial=1
    )


class TrainingLength(Seasons):
    models = models_field(SEARCH_MODELS)


class SporadicReports(Seasons):
    locations = forms.MultipleChoiceField(
        label="Places whose reports are thinned",
        choices=lambda: {
            p.code: p.name for group in reports.groups().values() for p in group.places
        },
        widget=forms.CheckboxSelectMultiple,
    )
    sampling = forms.ChoiceField(
        label="What is kept",
        choices=[
            ("burst", "One unbroken stretch"),
            ("monthly", "Random months"),
            ("weekly", "Random weeks"),
        ],
        initial="burst",
    )
    rates = forms.TypedMultipleChoiceField(
        label="Share of reports kept (γ)",
        choices=[(tenths / 10, tenths / 10) for tenths in range(1, 11)],
        coerce=float,
        initial=[0.1, 0.5],
        widget=forms.CheckboxSelectMultiple,
    )


class Countries(Seasons):
    group = group_field("Places that help")
    helped = group_field("Places that are helped", -1)
    mapping = Terms(
        label="Which queries match",
        help_text="One pair on each line, the helped country's first: griep = flu. "
        "Left empty, a language model is downloaded to guess the pairs: check them in the results.",
        required=False,
    )
    field_order = ["group", "helped", "mapping"]

    def clean_mapping(self) -> list[str]:
        if odd := [line for line in self.cleaned_data["mapping"] if line.count("=") != 1]:
            raise forms.ValidationError(f"“{odd[0]}” is not two queries with = between them.")
        return self.cleaned_data["mapping"]

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("helped", 0) == self.cleaned_data.get("group"):
            self.add_error("helped", "Choose other places than those that help.")
        return self.cleaned_data


RUNNERS = "surveillance.flu.study_runners"
STUDIES = [
    Study(
        "flu-comparison",
        "flu",
        "Models, season by season",
        "Which flu model is best here, and is the difference more than chance?",
        Comparison,
        f"{RUNNERS}.comparison",
    ),
    Study(
        "flu-training-length",
        "flu",
        "Length of training",
        "How much worse is each model with one year of history than with five?",
        TrainingLength,
        f"{RUNNERS}.training_length",
    ),
    Study(
        "flu-national",
        "flu",
        "The nation, helped by its regions",
        "Is the national estimate better when it is learnt together with the regions?",
        Seasons,
        f"{RUNNERS}.national",
    ),
    Study(
        "flu-sporadic",
        "flu",
        "Sporadic reports",
        "When some places report only now and then, can the others make up for it?",
        SporadicReports,
        f"{RUNNERS}.sporadic",
    ),
    Study(
        "flu-countries",
        "flu",
        "One country helping another",
        "Does a country with little history gain by learning together with another?",
        Countries,
        f"{RUNNERS}.countries",
    ),
]
