"""What dispatching and recording take. The API checks its input with these too."""

from typing import Any

from django import forms
from django.db.models import Count, Q
from django.utils import timezone

from inspections import dispatching
from inspections.models import Dispatch, Inspection

LONGEST_NOTE = 5000
FINDINGS = ("failed", "kind", "critical_violations", "other_violations", "score", "grade")


def note(label: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, required=False, max_length=LONGEST_NOTE, widget=widget)


class InspectorField(forms.ModelChoiceField):
    def label_from_instance(self, user: Any) -> str:
        return f"{user} ({user.workload} to visit)"


class DispatchForm(forms.Form):
    inspector = InspectorField(
        dispatching.inspectors().annotate(
            workload=Count("visits", filter=Q(visits__status=Dispatch.Status.OPEN))
        ),
        to_field_name="username",
        empty_label="Choose…",
    )
    due_on = forms.DateField(
        label="Due by",
        initial=timezone.localdate,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )
    instructions = note("Instructions (optional)")


class CancelForm(forms.Form):
    reason = forms.CharField(max_length=LONGEST_NOTE)


class ResultForm(forms.Form):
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
        label="Result", widget=forms.RadioSelect(choices=[("false", "Passed"), ("true", "Failed")])
    )
    kind = forms.ChoiceField(label="Kind of inspection", choices=Inspection.Kind, required=False)
    critical_violations = forms.IntegerField(min_value=0, max_value=1000, required=False, initial=0)
    other_violations = forms.IntegerField(min_value=0, max_value=1000, required=False, initial=0)
    score = forms.FloatField(min_value=-1000, max_value=1000, required=False, label="Score, if any")
    grade = forms.CharField(max_length=30, required=False, label="Grade, if any")
    notes = note("Notes")

    def clean(self) -> dict[str, Any]:
        result = self.cleaned_data
        if result.get("outcome") != Dispatch.Status.INSPECTED:
            return {name: value for name, value in result.items() if name not in FINDINGS}
        if result.get("failed") is None:
            self.add_error("failed", "Say whether the venue passed or failed.")
        return result | {"kind": result.get("kind") or Inspection.Kind.ROUTINE}
