from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from modeling.text.catalog import TASKS
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import audit
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.posts import labelling
from surveillance.posts.models import LABEL_NAMES, Example, Vote, as_labels


class TextForm(forms.Form):
    text = forms.CharField(max_length=5000)


class VoteForm(forms.Form):
    example = forms.IntegerField(min_value=1, max_value=2**31 - 1)


def task_or_404(task: str) -> dict[str, Any]:
    if task not in TASKS:
        raise Http404
    return {"task": task, "labels": [(label, LABEL_NAMES[label]) for label in TASKS[task]]}


@requires(Right.READ_POSTS)
def label(request: SignedInRequest, task: str) -> HttpResponse:
    context = task_or_404(task)
    if request.method == "POST":
        pk = cleaned(VoteForm(request.POST))["example"]
        answer = None if "unsure" in request.POST else request.POST.getlist("label")
        if example := Example.objects.filter(pk=pk, task=task).first():  # it may have been erased
            labelling.vote(example, answer, by=request.user)
        return redirect("label", task)
    mine = Vote.objects.filter(labeller=request.user, example__task=task)
    last = mine.filter(final=False).select_related("example").last()
    if last and "back" in request.GET:
        example = last.example
        context |= {"back": last, "ticked": as_labels(task, last.labels or 0)}
    else:
        example = labelling.next_example(task, request.user)
    if example:
        audit(request.user, "Read a post to label it", example)
    context |= {"example": example, "done": mine.count(), "may_go_back": bool(last)}
    return render(request, "posts/label.html", context)


@requires(Right.READ_POSTS)
@require_POST
def add_example(request: SignedInRequest, task: str) -> HttpResponse:
    task_or_404(task)
    text = cleaned(TextForm(request.POST))["text"]
    labelling.add_example(task, text, request.POST.getlist("label"), by=request.user)
    messages.success(request, "The example is added. The model learns it when next retrained.")
    return go_back(request)
