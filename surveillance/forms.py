from django import forms
from django.forms.renderers import DjangoTemplates

from surveillance.errors import Declined


class Renderer(DjangoTemplates):
    form_template_name = "django/forms/div.html"

    class bound_field_class(forms.BoundField):  # noqa: N801 (Django's name for it)
        def label_tag(self, *args: object, **options: object) -> str:  # type: ignore[override]
            return super().label_tag(label_suffix="")


def cleaned(form: forms.BaseForm) -> dict:
    """The values of a small form that has no page of its own on which to show its errors."""
    if not form.is_valid():
        faults = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise Declined(" ".join(faults))
    return form.cleaned_data
