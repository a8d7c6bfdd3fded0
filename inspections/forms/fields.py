from typing import Any

from django import forms

LONGEST_NOTE = 5000


def note(label: str, **options: Any) -> forms.CharField:
    options = {"required": False, "max_length": LONGEST_NOTE} | options
    return forms.CharField(label=label, widget=forms.Textarea({"rows": 2}), **options)


def day(label: str, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, widget=widget, input_formats=["%Y-%m-%d"], **options)


def line(label: str, **options: Any) -> forms.CharField:
    options = {"required": False, "max_length": 200} | options
    return forms.CharField(label=label, **options)


class ChangesForm(forms.Form):
    """It sends back what it showed, so that a page left open undoes nothing done meanwhile."""

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class Person(forms.ModelChoiceField):
    def __init__(self, people: Any, **options: Any) -> None:
        super().__init__(people, to_field_name="username", empty_label="Choose…", **options)

    def label_from_instance(self, user: Any) -> str:
        return f"{user} ({user.workload} to visit)" if hasattr(user, "workload") else str(user)
