from typing import Any

from django import forms

from inspections.forms.fields import ChangesForm, line


class VenueForm(ChangesForm):
    name = line("Name")
    address = line("Address")
    city = line("Town or area")
    postal_code = line("Postal code")
    cuisine = line("Cuisine")
    permit_type = line("Permit type")
    risk_category = line("Risk category")
    seats = forms.FloatField(min_value=0, max_value=1e6, required=False)
    latitude = forms.FloatField(min_value=-90, max_value=90, required=False)
    longitude = forms.FloatField(min_value=-180, max_value=180, required=False)

    def clean(self) -> dict[str, Any]:
        position = [self.cleaned_data.get(name) for name in ("latitude", "longitude")]
        if not self.errors and (position.count(None) == 1 or position == [0, 0]):
            raise forms.ValidationError(
                "Give both a latitude and a longitude, or leave both empty if it is unknown."
            )
        return self.cleaned_data
