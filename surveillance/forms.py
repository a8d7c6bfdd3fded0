from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates

from surveillance.errors import Declined

MOST_TERMS = 20_000


class BoundField(forms.BoundField):
    def __init__(self, form: forms.BaseForm, field: forms.Field, name: str) -> None:
        field.label_suffix = ""  # no colon
        super().__init__(form, field, name)


class Renderer(DjangoTemplates):
    bound_field_class = BoundField


class Terms(forms.CharField):
    """A list of search terms: one on each line of a page, or a list in JSON."""

    widget = forms.Textarea({"rows": 4})

    def to_python(self, value: Any) -> Any:
        terms = value if isinstance(value, list | tuple) else str(value or "").splitlines()
        terms = [" ".join(str(term).lower().split()) for term in terms]
        if len(terms) > MOST_TERMS or any(len(term) > 200 for term in terms):
            raise forms.ValidationError(f"Give at most {MOST_TERMS:,} terms of 200 characters.")
        return list(dict.fromkeys(filter(None, terms)))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value


def filled_in(form: type[forms.Form], given: Mapping[str, Any]) -> dict[str, Any]:
    """Options from a page, the API or a command, checked, with defaults for those left out."""
    blank = form()
    if unknown := [name for name in given if name not in blank.fields]:
        known = ", ".join(blank.fields) or "none"
        raise Declined(f"There is no option {unknown[0]!r}. The options are: {known}.")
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
