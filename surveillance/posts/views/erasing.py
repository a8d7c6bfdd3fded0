from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.posts import privacy


class AuthorForm(forms.Form):
    text = forms.CharField(label="Author", max_length=5000)


@requires(Right.LOAD_DATA)
@require_POST
def erase(request: SignedInRequest) -> HttpResponse:
    count, uploads = privacy.erase(cleaned(AuthorForm(request.POST))["text"], by=request.user)
    if count:
        erased = f"Erased {count:,} post{pluralize(count)}. Any that come later will be skipped."
        messages.success(request, erased)
    else:
        messages.warning(request, "No post has that author. Give it exactly as it was loaded.")
    if names := ", ".join(map(str, uploads)):
        messages.warning(request, f"Discarded, as they may hold the posts: {names}. Upload again.")
    return go_back(request)
