from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from surveillance.errors import Declined


class BoundField(forms.BoundField):
    def __init__(self, form: forms.BaseForm, field: forms.Field, name: str) -> None:
        field.label_suffix = ""  # no colon
        super().__init__(form, field, name)


class Renderer(TemplatesSetting):
    bound_field_class = BoundField


class Lines(forms.CharField):
    """One entry on each line of a page, or a list in JSON."""

    widget = forms.Textarea({"rows": 6})
    most = 200

    def to_python(self, value: Any) -> Any:
        lines = value if isinstance(value, list | tuple) else str(value or "").splitlines()
        entries = list(dict.fromkeys(filter(None, (self.tidy(str(line)) for line in lines))))
        if len(entries) > self.most or not all(map(self.is_fit, entries)):
            raise forms.ValidationError(f"Give at most {self.most:,} lines of 200 characters.")
        return entries

    def tidy(self, line: str) -> str:
        return " ".join(line.split())

    def is_fit(self, entry: str) -> bool:
        return len(entry) <= 200 and entry.isprintable()

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value


class Terms(Lines):
    """Search terms, which are in lower case and may hold a script's invisible joiners."""

    widget = forms.Textarea({"rows": 4})
    most = 20_000

    def tidy(self, line: str) -> str:
        return super().tidy(line).lower()

    def is_fit(self, entry: str) -> bool:
        return len(entry) <= 200 and "\0" not in entry  # which PostgreSQL cannot store


def check_names(given: Mapping[str, Any], form: forms.Form) -> None:
    if unknown := [name for name in given if name not in form.fields]:
        known = ", ".join(form.fields) or "none"
        raise Declined(f"There is no option {unknown[0]!r}. The options are: {known}.")


def filled_in(form: type[forms.Form], given: Mapping[str, Any]) -> dict[str, Any]:
    """Options from a page, the API or a command, checked, with defaults for those left out."""
    blank = form()
    check_names(given, blank)
    values = {name: given.get(name, blank[name].initial) for name in blank.fields}
    for name, field in blank.fields.items():
        if isinstance(field, forms.MultipleChoiceField) and isinstance(values[name], str):
            values[name] = values[name].splitlines()
    return cleaned(form(values))


def cleaned(form: forms.BaseForm) -> dict:
    """The values of a small form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        faults = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise Declined(" ".join(faults))
    return form.cleaned_data
