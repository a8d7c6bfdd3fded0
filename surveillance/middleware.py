from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from surveillance.errors import Declined


def go_back(request: HttpRequest) -> HttpResponse:
    """Return to the page that held the form."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "today")


class DeclinedMiddleware(MiddlewareMixin):
    """Shows why an action was declined, so that no view needs to catch it."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Declined):
            return None
        messages.error(request, str(error))
        return go_back(request) if request.method == "POST" else redirect("today")
