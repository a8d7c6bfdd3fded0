import pytest
from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import DjangoTemplates

from surveillance.forms import Renderer, Terms


def test_a_term_may_hold_a_joiner_but_no_nul():
    assert Terms().clean(["A\u200cB"]) == ["a\u200cb"]
    with pytest.raises(ValidationError):
        Terms().clean(["flu\0"])


def test_a_menu_is_drawn_as_django_draws_it():
    menu = forms.SelectMultiple(choices=[("", "All"), ("<b>", [(1000, "A & B"), ('"', "<i>")])])
    ours, djangos = (
        menu.render("x", [1000], {"id": "x"}, each()) for each in (Renderer, DjangoTemplates)
    )
    assert ours.split() == djangos.split()
