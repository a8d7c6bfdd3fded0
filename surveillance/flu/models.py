from django.db import models

from modeling.estimates import Estimate
from surveillance.sources.models import Place

QUANTILES = ["estimate", "lower_50", "upper_50", "lower_95", "upper_95"]


class Nowcast(Estimate):
    """An indicator's value in a week that had no report yet."""

    KEY = ["indicator", "place_id", "week_ending"]

    indicator = models.TextField(blank=True, help_text="Empty for ILI.")
    place = models.ForeignKey(Place, models.PROTECT, related_name="+")
    week_ending = models.DateField(db_index=True)
    model = models.CharField(max_length=20)
    estimate = models.FloatField()
    lower_50 = models.FloatField()
    upper_50 = models.FloatField()
    lower_95 = models.FloatField()
    upper_95 = models.FloatField()
    searches_used = models.BooleanField()
    searches_unusual = models.BooleanField(help_text="Outside what the model has seen.")
    drivers = models.JSONField(default=list, help_text="The queries that moved it, and how far.")
    last_week = models.FloatField(null=True, help_text="What the baseline said.")
    without_searches = models.FloatField(null=True, help_text="What the same model said without.")

    def __str__(self) -> str:
        return f"{self.place}, week ending {self.week_ending}"
