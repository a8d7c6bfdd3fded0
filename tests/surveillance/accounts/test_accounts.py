import re

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from surveillance.accounts.models import ApiToken, AuditEntry, User


def secret_on(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def sign_in(username, password):
    return Client().post("/sign-in/", {"username": username, "password": password}).status_code


def test_an_admin_adds_someone_who_can_then_sign_in(browse):
    password = secret_on(browse("admin").post("/people/", {"username": "kim", "role": "inspector"}))
    assert sign_in("kim", password) == 302
    assert str(AuditEntry.objects.get()) == "Added inspector: kim"


def test_adduser_refuses_a_name_that_differs_only_in_case(people):
    with pytest.raises(CommandError, match="already"):
        call_command("adduser", "Admin", "--role", "inspector")


def test_the_last_admin_cannot_be_demoted(browse, people):
    browse("admin").post(f"/people/{people['admin'].pk}/", {"role": "inspector", "is_active": "on"})
    assert User.objects.get(username="admin").role == "admin"


def test_guessing_passwords_locks_the_account_for_that_address(people):
    people["admin"].set_password("right-enough-password")
    people["admin"].save()
    assert [sign_in("admin", "wrong") for _ in range(10)][-2:] == [200, 429]
    assert sign_in("admin", "right-enough-password") == 429


def test_a_token_works_until_it_is_revoked_and_is_not_stored(browse):
    owner = browse("inspector")
    key = secret_on(owner.post("/account/tokens/", {"label": "tablet"}))
    program = Client(headers={"Authorization": f"Token {key}"})
    token = ApiToken.objects.get()
    assert key not in str(vars(token))
    assert program.get("/api/v1/ranking/").status_code == 200
    assert browse("supervisor").post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    owner.post(f"/account/tokens/{token.pk}/revoke/")
    assert program.get("/api/v1/ranking/").status_code == 401


def test_a_deactivated_user_loses_their_session_and_tokens(browse, api):
    page, program = browse("inspector"), api("inspector")
    User.objects.filter(username="inspector").update(is_active=False)
    assert page.get("/venues/").status_code == 302
    assert program.get("/api/v1/ranking/").status_code == 401
