"""What dispatching and recording take. The API checks its input with these too."""

from typing import Any

from django import forms
from django.utils import timezone

from inspections.fieldwork import team
from inspections.fieldwork.results import COUNTS
from inspections.forms.fields import LONGEST_NOTE, Person, day, line, note
from inspections.models import Dispatch, Inspection, Policy

MOST_AT_ONCE = 300


class DueForm(forms.Form):
    due_on = day("Due by", initial=timezone.localdate)
    due_time = forms.TimeField(
        label="Time (optional)", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M")
    )


class AssignForm(DueForm):
    inspector = Person(team.with_workload(team.inspectors()))
    field_order = ["inspector"]


class DispatchForm(AssignForm):
    kind = forms.ChoiceField(label="Kind of visit", choices=Inspection.Kind, required=False)
    instructions = note("Instructions (optional)")

    def clean_kind(self) -> str:
        return self.cleaned_data["kind"] or Inspection.Kind.ROUTINE


class ReassignForm(AssignForm):
    reason = line("Reason", required=True, max_length=LONGEST_NOTE)


class CancelForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_NOTE)


class PlanForm(DueForm):
    count = forms.IntegerField(label="Venues", min_value=1, max_value=MOST_AT_ONCE, initial=20)


def count(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=0, max_value=1000, required=False)


class ResultForm(forms.Form):
    """It asks only for what the department's grading scheme doesn't work out."""

    outcome = forms.ChoiceField(
        label="What happened?",
        choices=[
            (Dispatch.Status.INSPECTED.value, "I inspected it"),
            (Dispatch.Status.NO_ENTRY.value, "No entry: try again tomorrow"),
            (Dispatch.Status.CLOSED.value, "It is out of business"),
        ],
        initial=Dispatch.Status.INSPECTED,
        widget=forms.RadioSelect,
    )
    failed = forms.NullBooleanField(
        label="Result",
        required=False,  # or a browser would ask for it even when there was no inspection
        widget=forms.RadioSelect(choices=[("false", "Passed"), ("true", "Failed")]),
    )
    critical_violations = count("Critical")
    major_violations = count("Major")
    other_violations = count("Other")
    score = forms.FloatField(min_value=-1000, max_value=1000, required=False, label="Score, if any")
    grade = line("Grade, if any", max_length=30)
    repeated = forms.BooleanField(label="A critical or major violation is a repeat", required=False)
    hazard = forms.BooleanField(label="There is an imminent health hazard", required=False)
    kind = forms.ChoiceField(label="Kind of inspection", choices=Inspection.Kind, required=False)
    visited_on = day("Day of the visit", required=False, initial=timezone.localdate)
    notes = note("Notes")

    def __init__(self, data: Any, visit: Dispatch) -> None:
        super().__init__(data, initial={"kind": visit.kind, "notes": visit.notes})
        self.visit, self.scheme = visit, (scheme := Policy.current().scheme)
        asked = {
            "failed": not scheme,
            "grade": not scheme,
            "score": not (scheme and scheme.points),
            "repeated": scheme and scheme.repeat_drops_grade,
            "hazard": scheme and scheme.hazard_is_worst,
        }
        self.fields = {name: field for name, field in self.fields.items() if asked.get(name, True)}
        if scheme and "score" in self.fields:
            self.fields["score"].label = "Score"
        if scheme and scheme.points:  # elsewhere a count is optional, and one left out isn't 0
            self.initial.update(dict.fromkeys(COUNTS, 0))

    def clean(self) -> dict[str, Any]:
        result = self.cleaned_data
        if result.get("outcome") != Dispatch.Status.INSPECTED:
            return {name: result[name] for name in ("outcome", "notes") if name in result}
        for name, fault in self.faults(result).items():
            if name not in self.errors:
                self.add_error(name, fault)
        return result | {"kind": result.get("kind") or self.visit.kind}

    def faults(self, result: dict[str, Any]) -> dict[str, str]:
        faults, scheme, score = {}, self.scheme, result.get("score")
        sent_on, today = timezone.localdate(self.visit.dispatched_at), timezone.localdate()
        if not sent_on <= (result.get("visited_on") or today) <= today:
            faults["visited_on"] = f"Give a day from {sent_on}, when you were sent, to today."
        earliest = self.visit.not_before
        is_again = (result.get("kind") or self.visit.kind) == Inspection.Kind.REINSPECTION
        if earliest and is_again and (result.get("visited_on") or today) < earliest:
            faults["visited_on"] = f"A re-inspection counts only from {earliest}."
        if result.get("repeated") and not any(result.get(name) for name in COUNTS[:2]):
            faults["repeated"] = "Count the repeated violation above too."
        if not scheme:
            if result.get("failed") is None:
                faults["failed"] = "Say whether the venue passed or failed."
        elif scheme.points:
            if all(result.get(name) is None for name in COUNTS):
                faults[COUNTS[0]] = "Give the numbers of violations, even if they are 0."
        elif score is None:
            faults["score"] = "Give the score, which decides the grade."
        elif scheme.demerits(score) < 0:
            faults["score"] = f"No score is better than {scheme.starts[0]:g}."
        return faults
