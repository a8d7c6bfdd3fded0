"""Adding and changing accounts."""

from django import forms
from django.db import transaction
from django.utils.crypto import get_random_string

from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Role
from surveillance.errors import Declined

UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


class NewPersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "name", "email", "role"]
        help_texts = {"username": ""}

    def clean_username(self) -> str:
        username = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=username).exists():
            raise forms.ValidationError("Someone has this username already.")
        return username


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["name", "email", "role", "is_active"]
        labels = {"is_active": "May sign in"}
        help_texts = {"is_active": ""}


def generate_password() -> str:
    """79 bits, in a form that can be read aloud or typed on a phone."""
    return "-".join(get_random_string(4, UNMISTAKABLE) for _ in range(4))


def add_person(person: User, *, by: User | None) -> str:
    """Save a new account. Returns its first password."""
    return reset_password(person, by=by, action=f"Added {person.role}")


def reset_password(person: User, *, by: User | None, action: str = "Reset a password") -> str:
    password = generate_password()
    person.set_password(password)
    with transaction.atomic():
        person.save()
        audit(by, action, person.username)
    return password


@transaction.atomic
def change_person(person: User, *, by: User) -> None:
    person.save()
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        raise Declined("The site needs at least one admin who may sign in.")
    state = "active" if person.is_active else "deactivated"
    audit(by, "Changed an account", f"{person.username}: {person.role}, {state}")
