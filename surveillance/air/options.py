"""The air recipe's settings, other than the model."""

from django import forms

from modeling.air.catalog import INPUTS
from modeling.air.terms import DEFAULT_THETA
from surveillance.air.measurements import NAMES
from surveillance.air.units import CANONICAL_UNITS

LEVEL_OPTIONS = {"O3": "level_o3", "NO2": "level_no2", "PM2.5": "level_pm25"}
INPUT_LABELS = {"weather": "Weather", "history": "Earlier readings", "search": "Searches"}
TERM_CHOICES = {
    "all": "Every loaded query",
    "seeds": "The seed terms only",
    "expanded": "The seed terms and related queries (downloads a language model)",
}


def theta_field() -> forms.FloatField:
    return forms.FloatField(
        label="Strictness for related queries (θ)",
        help_text="A query is kept if it is this many standard deviations closer to a seed than "
        "the average query is.",
        min_value=-3,
        max_value=3,
        initial=DEFAULT_THETA,
    )


def level_field(pollutant: str) -> forms.FloatField:
    unit = CANONICAL_UNITS[pollutant]
    return forms.FloatField(
        label=f"{NAMES[pollutant]}, {unit}",
        min_value=1,  # a level in ppm would make every day elevated
        max_value=1000,
        required=False,
        error_messages={"min_value": f"Give the level in {unit}, from 1 up."},
    )


class AirOptions(forms.Form):
    inputs = forms.MultipleChoiceField(
        choices=INPUT_LABELS, initial=list(INPUTS), widget=forms.CheckboxSelectMultiple
    )
    terms = forms.ChoiceField(label="Searches to read", choices=TERM_CHOICES, initial="all")
    theta = theta_field()
    level_o3 = level_field("O3")
    level_no2 = level_field("NO2")
    level_pm25 = level_field("PM2.5")

    def clean_inputs(self) -> list[str]:
        return [name for name in INPUTS if name in self.cleaned_data["inputs"]]
