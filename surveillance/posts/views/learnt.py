from typing import Any

import pandas as pd
import plotly.graph_objects as go
from django.conf import settings
from django.http.response import HttpResponseBase
from django.shortcuts import render

from modeling.models import Artifact, Deployment, Run, Version
from modeling.text import votes as voting
from modeling.text.catalog import TASKS
from surveillance import charts
from surveillance.accounts.access import SignedInRequest, requires
from surveillance.accounts.models import User, audit
from surveillance.accounts.roles import Right
from surveillance.posts import corpus, labelling
from surveillance.posts.models import JOBS
from surveillance.posts.studies import TRANSFER
from surveillance.posts.views.labelling import task_or_404
from surveillance.sources.exporting import download

VERSIONS_SHOWN = 10
CURVE = ["labelled", "macro_f1", "precision", "recall", "texts"]


@requires(Right.READ_POSTS)
def learnt(request: SignedInRequest, task: str) -> HttpResponseBase:
    context, job = task_or_404(task), JOBS[task]
    live, versions = Deployment.of(job).live, list(Version.objects.filter(job=job)[:VERSIONS_SHOWN])
    # The newest version has seen the most labels, even if it was held back.
    newest = next(iter(versions), None)
    latest, described = Artifact.details_of(newest), live or newest
    details = Artifact.details_of(described)
    curve = pd.DataFrame(latest.get("curve", []), columns=CURVE)
    if request.GET.get("format") == "csv":
        return download(f"{task}-learning", iter([curve]))
    if features := details.get("features"):
        audit(request.user, "Read a model's words", described)
        context["features"] = [
            (name, [row for row in features if row["label"] == label])
            for label, name in context["labels"]
        ]
    studied = Run.objects.filter(settings__study=TRANSFER.name, status=Run.Status.SUCCEEDED)
    context |= {
        "job": job,
        "live": live,
        "described": described,
        "notes": details.get("notes"),
        "warnings": details.get("warnings"),
        "loaded": corpus.loaded_for(task).count(),
        "versions": versions,
        "curve": curve.to_dict("records"),
        "chart": chart(curve, newest) if newest and len(curve) else None,
        "study": studied.filter(job=job).only("outcome").first(),
    }
    return render(request, "posts/learnt.html", context | labellers(task))


def labellers(task: str) -> dict[str, Any]:
    votes, names = labelling.votes_on(task), User.objects.in_bulk()
    left_out, decided = voting.unreliable(votes, TASKS[task]), labelling.decided(task, votes)
    told = votes.text_id[votes[TASKS[task][0]] != 0]
    return {
        "labelled": len(decided),
        "waiting": told[~told.isin(decided.index)].nunique(),
        "votes_per_text": settings.VOTES_PER_TEXT,
        "labellers": [
            row | {"name": names[pk], "left_out": pk in left_out}
            for pk, row in voting.agreement(votes, TASKS[task]).to_dict("index").items()
        ],
    }


def chart(curve: pd.DataFrame, version: Version) -> dict[str, Any]:
    counts, hover = curve.labelled.tolist(), "%{y:.3f}"
    svm = go.Scatter(
        x=counts, y=curve.macro_f1.tolist(), name="The word model", hovertemplate=hover
    )
    whole = go.Scatter(x=counts[-1:], y=[version.score], name=str(version), hovertemplate=hover)
    return charts.chart(
        [
            svm.update(mode="lines+markers", line={"color": charts.INK}),
            whole.update(
                mode="markers", marker={"color": charts.ESTIMATE, "size": 11, "symbol": "diamond"}
            ),
        ],
        xaxis={"title": {"text": "Labelled texts learnt from"}, "hoverformat": ","},
        yaxis={"title": {"text": "F1 score"}, "range": [0, 1.03]},
    )
