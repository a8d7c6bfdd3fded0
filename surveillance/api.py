"""What every part of the REST API shares."""

from typing import Any, cast

from rest_framework import status
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.serializers import BaseSerializer

from surveillance.accounts.models import User
from surveillance.errors import Declined

router = SimpleRouter()
"""Each app's `api` module adds its routes."""


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler  # which imports this module

    if isinstance(error, Declined):
        return Response({"detail": str(error)}, status=status.HTTP_409_CONFLICT)
    return exception_handler(error, context)


def caller(request: Request) -> User:
    """No view is reached without signing in, which the type checker can't know."""
    return cast(User, request.user)


def validated(serializer: BaseSerializer) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
