from django.conf import settings
from django.db import models
from django.utils import timezone

from modeling.text.catalog import TASKS
from surveillance.sources.models import Record

JOBS = {"foodborne": "text", "symptoms": "symptoms"}  # each task's name on the Models page
LABEL_NAMES = {label: label.capitalize() for label in TASKS["symptoms"]} | {
    "sick": "Foodborne illness",
    "hayfever": "Hay fever",
    "runnynose": "Runny nose",
}


class Post(Record):
    """Its id and its author are kept only as keyed hashes, and its words only for a while."""

    key = models.CharField(max_length=32, primary_key=True)
    author = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=32, help_text="The same for an author's repeats.")
    week_ending = models.DateField(db_index=True)
    second = models.PositiveIntegerField(help_text="Of that week, by the local clock.")
    text = models.TextField(blank=True)
    latitude = models.FloatField(null=True)
    longitude = models.FloatField(null=True)
    place = models.TextField(blank=True)
    language = models.TextField(blank=True)
    venue = models.TextField(blank=True)
    # For each task: the version that scored it (0 for the baseline), the chance of its likeliest
    # label, and the labels that it was given, as bits in the order of TASKS.
    foodborne_version = models.PositiveIntegerField(null=True)
    foodborne_score = models.FloatField(null=True)
    foodborne_labels = models.PositiveSmallIntegerField(default=0)
    symptoms_version = models.PositiveIntegerField(null=True)
    symptoms_score = models.FloatField(null=True)
    symptoms_labels = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Post {self.key}"


class Tally(models.Model):
    """How many distinct posts of a week, place and language had a label. It outlives their text."""

    task = models.CharField(max_length=20)
    week_ending = models.DateField()
    place = models.TextField(blank=True)
    language = models.TextField(blank=True)
    version = models.PositiveIntegerField(help_text="That scored them; 0 for the baseline.")
    label = models.CharField(max_length=20)
    stored = models.PositiveIntegerField(help_text="With repeats, to notice a changed week.")
    posts = models.PositiveIntegerField()
    out_of = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.label}, week ending {self.week_ending}"


class Bridge(models.Model):
    """The chance that the live model gives a label, if an earlier version did and if it didn't."""

    task = models.CharField(max_length=20)
    version = models.PositiveIntegerField()
    label = models.CharField(max_length=20)
    if_yes = models.FloatField(default=1)
    if_no = models.FloatField(default=0)

    def __str__(self) -> str:
        return f"{self.label} by version {self.version}"


class Rescored(models.Model):
    """How many posts went from some labels to others, kept until it has made the bridges."""

    task = models.CharField(max_length=20)
    version = models.PositiveIntegerField(help_text="That had scored them.")
    live = models.PositiveIntegerField(help_text="The version that scored them again.")
    before = models.PositiveSmallIntegerField()
    after = models.PositiveSmallIntegerField()
    posts = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.posts} posts by version {self.live}"


class ErasedAuthor(models.Model):
    """So that loading their posts again doesn't bring them back."""

    author = models.CharField(max_length=32, primary_key=True)

    def __str__(self) -> str:
        return self.author


class Example(models.Model):
    """A text put up for labelling. It is a copy, so that it lasts when its post's text is gone."""

    task = models.CharField(max_length=20)
    text = models.TextField()
    fingerprint = models.CharField(max_length=32, help_text="Of its words alone.")
    author = models.CharField(max_length=32, blank=True, help_text="Empty if staff added it.")
    post_key = models.CharField(max_length=32, blank=True)
    language = models.TextField(blank=True)
    drawn_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "fingerprint"], name="one_example")]

    def __str__(self) -> str:
        return f"Example {self.pk}"


class Vote(models.Model):
    example = models.ForeignKey(Example, models.CASCADE, related_name="votes")
    labeller = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    labels = models.PositiveSmallIntegerField(null=True, help_text="As bits; none for can't tell.")
    final = models.BooleanField(default=False, help_text="It decides its text alone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["example", "labeller"], name="one_vote")]

    def __str__(self) -> str:
        return f"{self.labeller} on {self.example}"


class LeftOut(models.Model):
    """A labeller who rarely agreed when the last batch was drawn, so texts wait for others."""

    task = models.CharField(max_length=20)
    labeller = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.labeller} on {self.task}"


class LoadedText(Record):
    """A text that came in a file with its labels, which are 0, 1 or not given."""

    key = models.CharField(max_length=32, primary_key=True)
    given_id = models.TextField()
    text = models.TextField()
    fingerprint = models.CharField(max_length=32, help_text="Of its words alone.")
    language = models.TextField(blank=True)
    split = models.CharField(max_length=5, blank=True, help_text="train or test")
    translated_from = models.TextField(blank=True, help_text="If a machine translated it.")
    translator = models.TextField(blank=True)
    sick = models.FloatField(null=True)
    influenza = models.FloatField(null=True)
    diarrhea = models.FloatField(null=True)
    hayfever = models.FloatField(null=True)
    cough = models.FloatField(null=True)
    headache = models.FloatField(null=True)
    fever = models.FloatField(null=True)
    runnynose = models.FloatField(null=True)
    cold = models.FloatField(null=True)

    class Meta:
        verbose_name = "text"

    def __str__(self) -> str:
        return f"Text {self.given_id}"


def as_bits(task: str, labels: list[str]) -> int:
    return sum(1 << bit for bit, label in enumerate(TASKS[task]) if label in labels)


def as_labels(task: str, bits: int) -> list[str]:
    return [label for bit, label in enumerate(TASKS[task]) if bits >> bit & 1]
