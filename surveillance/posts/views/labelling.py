from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from modeling.models import Artifact, Deployment, Version
from modeling.text import votes as voting
from modeling.text.catalog import TASKS
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right
from surveillance.forms import cleaned
from surveillance.middleware import go_back
from surveillance.posts import labelling, privacy
from surveillance.posts.models import LABEL_NAMES, Example, Vote

JOBS = {"foodborne": "text", "symptoms": "symptoms"}


class TextForm(forms.Form):
    text = forms.CharField(max_length=5000)


class VoteForm(forms.Form):
    example = forms.IntegerField()


def setting(task: str) -> dict[str, Any]:
    if task not in TASKS:
        raise Http404
    return {"task": task, "labels": [(label, LABEL_NAMES[label]) for label in TASKS[task]]}


@requires(Right.READ_POSTS)
def label(request: SignedInRequest, task: str) -> HttpResponse:
    context, mine = setting(task), Vote.objects.filter(labeller=request.user, example__task=task)
    if request.method == "POST":
        pk = cleaned(VoteForm(request.POST))["example"]
        answer = None if "unsure" in request.POST else request.POST.getlist("label")
        labelling.vote(get_object_or_404(Example, pk=pk, task=task), answer, by=request.user)
        return redirect("label", task)
    last = mine.select_related("example").last()
    going_back = last and "back" in request.GET
    example = last.example if last and going_back else labelling.next_example(task, request.user)
    if example:
        audit(request.user, "Read a post to label it", example)
    return render(request, "posts/label.html", context | {"example": example, "done": mine.count()})


@requires(Right.READ_POSTS)
@require_POST
def add_example(request: SignedInRequest, task: str) -> HttpResponse:
    setting(task)
    text = cleaned(TextForm(request.POST))["text"]
    labelling.add_example(task, text, request.POST.getlist("label"), by=request.user)
    messages.success(request, "The example is added. The model learns it when next retrained.")
    return go_back(request)


@requires(Right.READ_POSTS)
def learnt(request: SignedInRequest, task: str) -> HttpResponse:
    context, votes = setting(task), labelling.votes_on(task)
    live = Deployment.of(JOBS[task]).live
    details = Artifact.details_of(live)
    names, left_out = User.objects.in_bulk(), voting.unreliable(votes, TASKS[task])
    context |= {
        "job": JOBS[task],
        "live": live,
        "notes": details.get("notes", []),
        "features": [
            (name, [row for row in details["features"] if row["label"] == label])
            for label, name in context["labels"]
            if details.get("features")
        ],
        "labelled": len(labelling.labelled(task)),
        "votes_per_text": settings.VOTES_PER_TEXT,
        "labellers": [
            row | {"name": names[pk], "left_out": pk in left_out}
            for pk, row in voting.agreement(votes, TASKS[task]).to_dict("index").items()
        ],
        "versions": Version.objects.filter(job=JOBS[task])[:20],
    }
    return render(request, "posts/learnt.html", context)


@requires(Right.LOAD_DATA)
@require_POST
def erase(request: SignedInRequest) -> HttpResponse:
    count = privacy.erase(cleaned(TextForm(request.POST))["text"], by=request.user)
    messages.success(
        request, f"Erased {count:,} posts. Retrain, so that the models forget them too."
    )
    return go_back(request)
