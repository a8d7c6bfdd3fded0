"""The air studies, and what each asks before it runs."""

from django import forms

from modeling.air import catalog
from modeling.studies import Study
from surveillance.air import measurements
from surveillance.air.measurements import NAMES
from surveillance.air.options import theta_field

MODELS = {name: name for name in catalog.MODELS}
SEARCH_MODELS = {name: name for name in MODELS if name != catalog.BASELINE}
PAPER_MIXES = ["search", "weather", "weather+search", "weather+history", "weather+history+search"]
MIXES = {mix: mix.replace("+", ", ") for mix in [*PAPER_MIXES, "history", "history+search"]}
SEARCH_MIXES = {mix: label for mix, label in MIXES.items() if "search" in mix}
DOWNLOADS = "lstm-embed and dl-lstm download a language model on first use."


def several(choices: dict[str, str], initial: list[str], help_text: str = "") -> forms.Field:
    return forms.MultipleChoiceField(
        choices=choices, initial=initial, help_text=help_text, widget=forms.CheckboxSelectMultiple
    )


def model_field(initial: str) -> forms.Field:
    return forms.ChoiceField(choices=SEARCH_MODELS, initial=initial, help_text=DOWNLOADS)


class Years(forms.Form):
    years = forms.IntegerField(
        label="Years to test on",
        help_text="The latest ones, up to a quarter of the data. As many before them validate.",
        min_value=1,
        max_value=10,
        initial=2,
    )


class Pollutants(forms.Form):
    pollutants = several(NAMES, list(NAMES))


class OnePollutant(Years):
    pollutant = forms.ChoiceField(choices=NAMES, initial="O3")
    inputs = forms.ChoiceField(choices=SEARCH_MIXES, initial="weather+history+search")


class Grid(Years, Pollutants):
    models = several(MODELS, list(SEARCH_MODELS), DOWNLOADS)
    inputs = several(MIXES, PAPER_MIXES, "History is the earlier days’ monitor readings.")
    search_lead = forms.TypedChoiceField(
        label="Searches",
        choices={0: "Up to the day itself, as in alerts", 1: "Up to the next day, as in the paper"},
        coerce=int,
        initial=0,
    )


class Searches(Years, Pollutants):
    model = model_field(catalog.DEFAULT)


class Thresholds(Years, Pollutants):
    model = model_field("dl-lstm")


class Seeds(OnePollutant):
    models = several(SEARCH_MODELS, ["forest", "lstm", "dl-lstm"], DOWNLOADS)
    repeats = forms.IntegerField(label="Seeds to try", min_value=2, max_value=30, initial=10)


class Lags(Pollutants):
    location = forms.ChoiceField(
        label="City",
        choices=lambda: {"": "All"} | {city.code: city.name for city in measurements.cities()},
        required=False,
    )
    year = forms.IntegerField(
        help_text="Empty for all.", min_value=1900, max_value=2200, required=False
    )


class Importance(Years, Pollutants):
    inputs = forms.ChoiceField(choices=SEARCH_MIXES, initial="weather+search")


class Related(forms.Form):
    theta = theta_field()


class Categories(Thresholds):
    inputs = forms.ChoiceField(choices=SEARCH_MIXES, initial="search")


class Expansion(Related, Thresholds):
    inputs = forms.ChoiceField(choices=SEARCH_MIXES, initial="weather+search")


RUNNERS = "surveillance.air.study_runners"
STUDIES = [
    Study(
        "air-grid",
        "air",
        "Models and inputs, city by city",
        "How well does each model do on each mix of weather, readings and searches, in each city?",
        Grid,
        f"{RUNNERS}.grid",
    ),
    Study(
        "air-searches",
        "air",
        "Do searches help?",
        "Do searches improve air predictions, with monitors and without, by more than chance?",
        Searches,
        f"{RUNNERS}.searches",
    ),
    Study(
        "air-lags",
        "air",
        "Searches that track pollution",
        "Which terms rise and fall with the air, on the same day and up to three days later?",
        Lags,
        f"{RUNNERS}.lags",
    ),
    Study(
        "air-thresholds",
        "air",
        "The level that counts as elevated",
        "How does accuracy change with one fixed level for all cities, from low to high?",
        Thresholds,
        f"{RUNNERS}.thresholds",
    ),
    Study(
        "air-related",
        "air",
        "Related queries",
        "Which loaded queries mean something like a seed term? It downloads a language model.",
        Related,
        f"{RUNNERS}.related",
    ),
    Study(
        "air-expansion",
        "air",
        "With and without related queries",
        "Does a model gain from the queries that are close in meaning to the seed terms?",
        Expansion,
        f"{RUNNERS}.expansion",
    ),
    Study(
        "air-categories",
        "air",
        "Dropping a category of terms",
        "What is lost without the terms for symptoms, for observations or for sources?",
        Categories,
        f"{RUNNERS}.categories",
    ),
    Study(
        "air-seeds",
        "air",
        "Spread over random seeds",
        "How much does an air model’s score move when it is only trained again?",
        Seeds,
        f"{RUNNERS}.seeds",
    ),
    Study(
        "air-importance",
        "air",
        "The forest’s terms",
        "Which search terms does the random forest lean on?",
        Importance,
        f"{RUNNERS}.importance",
    ),
    Study(
        "air-similarity",
        "air",
        "Terms before and after training",
        "How does dl-lstm change which terms are alike? It downloads a language model.",
        OnePollutant,
        f"{RUNNERS}.similarity",
    ),
]
