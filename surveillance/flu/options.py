"""The flu recipe's settings, other than the model."""

from django import forms

from modeling.flu.queries.catalog import PIPELINES, Selection
from surveillance.forms import Terms

DEFAULTS = Selection()


class FluOptions(forms.Form):
    pipeline = forms.ChoiceField(
        label="How queries are chosen",
        choices=[(name, name) for name in PIPELINES],
        initial=DEFAULTS.pipeline,
    )
    positive = Terms(label="Terms that are about flu", initial=list(DEFAULTS.positive))
    negative = Terms(label="Terms that mislead", initial=list(DEFAULTS.negative), required=False)
    theta = forms.FloatField(
        label="Strictness of the filter by meaning (θ)",
        min_value=-3,
        max_value=3,
        initial=DEFAULTS.theta,
    )
    report_lag = forms.IntegerField(
        label="Weeks that reports take to arrive", min_value=1, max_value=6, initial=1
    )
    excluded = Terms(required=False)
    train_years = forms.IntegerField(
        label="Years to learn from", min_value=1, max_value=100, required=False
    )
