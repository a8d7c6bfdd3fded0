from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

ROWS_PER_PAGE = 50


def page_of(request: HttpRequest, rows: QuerySet | list) -> Page:
    return Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
