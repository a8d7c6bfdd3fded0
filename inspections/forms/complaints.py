import secrets
from datetime import datetime
from typing import Any

from django import forms
from django.utils import timezone

from inspections import stores
from inspections.evidence import complaints
from inspections.forms.fields import ChangesForm, Person, day, line, note
from inspections.models import Complaint
from surveillance.accounts.models import User


def new_id() -> str:
    return f"{timezone.localdate():%y%m%d}-{secrets.token_hex(4)}"


def places() -> forms.ModelMultipleChoiceField:
    return forms.ModelMultipleChoiceField(stores.known_venues(), label="Places", required=False)


def people_ill(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(label="People ill", min_value=1, max_value=10_000, **options)


class CallForm(forms.Form):
    complaint_id = forms.CharField(widget=forms.HiddenInput, initial=new_id, max_length=40)
    eaten_at = places()
    venue_name = line("Its name")
    address = line("Its address and town")
    people_ill = people_ill(initial=1)
    onset_at = forms.DateTimeField(
        label="When the illness began",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    text = note("Symptoms, and what they ate and when")
    contact = note("The caller's name and how to reach them", max_length=500)

    def clean_onset_at(self) -> datetime | None:
        if (onset := self.cleaned_data["onset_at"]) and onset > timezone.now():
            raise forms.ValidationError("That is in the future.")
        return onset

    def clean(self) -> dict[str, Any]:
        if not any(self.cleaned_data.get(name) for name in ("eaten_at", "venue_name", "address")):
            raise forms.ValidationError("Say where they ate: tick a venue, or describe the place.")
        return self.cleaned_data


class CaseForm(ChangesForm):
    eaten_at = places()
    people_ill = people_ill(required=False)
    owner = Person(complaints.handlers())
    due_on = day("Deadline")
    outcome = forms.ChoiceField(
        choices=[("", "Still open"), *Complaint.Outcome.choices], required=False
    )

    def __init__(self, data: Any, case: Complaint, user: User) -> None:
        shown = {
            "eaten_at": list(case.eaten_at.all()),
            "owner": case.owner or user,
            "due_on": case.due_on or complaints.usual_deadline(),
        }
        super().__init__(data, initial=vars(case) | shown)
        self.proposed = [name for name in ("owner", "due_on") if not getattr(case, name)]

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.proposed} | super().changes()

    def first_ticked(self) -> list[str]:
        """The hidden initial value of the places, which the page draws itself."""
        places = self["eaten_at"]
        if not self.is_bound:
            return places.value()
        return places.field.widget.value_from_datadict(self.data, {}, places.html_initial_name)


class ExampleForm(forms.Form):
    text = note("Its words, with any names and contact details taken out", required=True)
