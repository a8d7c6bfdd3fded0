from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from surveillance.accounts import people, tokens
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import ApiToken, AuditEntry, User, audit
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.paging import page_of

TokenForm = forms.modelform_factory(ApiToken, fields=["label"])


def show_secret(request: SignedInRequest, title: str, secret: str, back: str) -> HttpResponse:
    return render(request, "accounts/secret.html", {"title": title, "secret": secret, "back": back})


@requires(Right.USE_SITE)
def account(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        audit(request.user, "Changed their password", request.user.username)
        messages.success(request, "Your password is changed.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "token_form": TokenForm()})


@requires(Right.USE_SITE)
@require_POST
@never_cache
def add_token(request: SignedInRequest) -> HttpResponse:
    key = tokens.issue_token(user=request.user, **cleaned(TokenForm(request.POST)))
    return show_secret(request, "Your new API token", key, "account")


@requires(Right.USE_SITE)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(get_object_or_404(ApiToken, pk=pk, user=request.user))
    messages.success(request, "The token no longer works.")
    return redirect("account")


@requires(Right.MANAGE_PEOPLE)
@never_cache
def everyone(request: SignedInRequest) -> HttpResponse:
    form = people.NewPersonForm(request.POST or None)
    if form.is_valid():
        password = people.add_person(form.instance, by=request.user)
        return show_secret(request, f"Password for {form.instance.username}", password, "people")
    return render(request, "accounts/people.html", {"people": User.objects.all(), "form": form})


@requires(Right.MANAGE_PEOPLE)
def person(request: SignedInRequest, pk: int) -> HttpResponse:
    form = people.PersonForm(request.POST or None, instance=get_object_or_404(User, pk=pk))
    if form.is_valid():
        people.change_person(form.instance, by=request.user)
        messages.success(request, f"Saved {form.instance}.")
        return redirect("people" if form.instance != request.user else "today")
    return render(request, "accounts/person.html", {"person": form.instance, "form": form})


@requires(Right.MANAGE_PEOPLE)
@require_POST
@never_cache
def reset_password(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    password = people.reset_password(user, by=request.user)
    return show_secret(request, f"Password for {user.username}", password, "people")


@requires(Right.MANAGE_PEOPLE)
def audit_trail(request: SignedInRequest) -> HttpResponse:
    entries = AuditEntry.objects.select_related("actor")
    if words := request.GET.get("q", "").strip()[:200]:
        entries = entries.filter(
            Q(action__icontains=words)
            | Q(subject__icontains=words)
            | Q(actor__username__icontains=words)
            | Q(actor__name__icontains=words)
        )
    return render(request, "accounts/audit.html", {"page": page_of(request, entries), "q": words})
