import pytest
from django.core.exceptions import ValidationError

from surveillance.forms import Terms


def test_a_term_may_hold_a_joiner_but_no_nul():
    assert Terms().clean(["A\u200cB"]) == ["a\u200cb"]
    with pytest.raises(ValidationError):
        Terms().clean(["flu\0"])
