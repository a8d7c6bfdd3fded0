"""What a run does: train a version and judge it, publish fresh estimates, or run a study."""

import logging
import time
from importlib.metadata import version as installed_version
from typing import Any

import pandas as pd
from django.db import transaction
from django.db.models import Case, Max, Value, When
from django.db.models.functions import Concat
from django.utils.module_loading import import_string

from modeling import artifacts, folds, frames, runs
from modeling.errors import CannotFit, NoData
from modeling.gate import judge
from modeling.heartbeat import OUTAGES, bearing_outage
from modeling.models import Artifact, Deployment, Run, Version
from modeling.progress import Progress, silent, within
from modeling.recipes import Scores, Settings, Trainer
from modeling.sharing import Excused, Share
from modeling.signals import job_refreshed
from modeling.studies import as_json, studies

logger = logging.getLogger(__name__)

LIBRARIES = ("numpy", "pandas", "scikit-learn", "torch", "gpytorch")


def perform(run_id: int, *, helping: bool = False) -> None:
    run = Run.objects.get(pk=run_id)
    try:
        with folds.run_by(Share(run, helping=helping)):
            work = {"train": train, "refresh": refresh, "study": study}[run.kind]
            work(run, Reporter(run, helping=helping))
    except Excused:
        pass
    except OUTAGES:
        raise  # no verdict on the run, which is tried again
    except Exception as error:
        if helping or not isinstance(error, CannotFit):
            logger.exception("%s failed here", run)
        if not helping:  # the fault may be this machine's; if not, the first worker meets it too
            run.this_attempt().finish(Run.Status.FAILED, in_words(error))


def in_words(error: Exception) -> str:
    if isinstance(error, CannotFit):
        return str(error)
    if isinstance(error, MemoryError):
        return "It ran out of memory. Free some, or choose another model."
    return (
        f"It met an unexpected error ({type(error).__name__}). Try another model, "
        "and send the details in the server's log to whoever maintains this site."
    )


class Reporter:
    """Writes a run's progress to its row: every new step, and the share at most twice a second."""

    def __init__(self, run: Run, *, helping: bool) -> None:
        self.row, self.helping = run.this_attempt(), helping
        self.step, self.written_at = "", 0.0

    def __call__(self, share: float, step: str) -> None:
        if step == self.step and time.monotonic() - self.written_at < 0.5:
            return
        # A study's helper goes over steps that the others have reported already.
        row = self.row.filter(progress__lt=share) if self.helping else self.row
        line = Case(When(step=step[:200], then=Value("")), default=Value(runs.log_line(step)))
        with bearing_outage():
            row.update(progress=share, step=step[:200], log=Concat("log", line))
        self.step, self.written_at = step, time.monotonic()


def train(run: Run, progress: Progress) -> None:
    recipe, live = run.recipe, Deployment.of(run.job).live
    progress(0.01, "Reading the data")
    kind: type[Trainer] = import_string(recipe.trainer)
    kind.catch_up()
    trainer = kind({})

    def stage(name: str, start: float, end: float) -> Progress:
        progress(start, name)
        return lambda share, step: within(progress, start, end)(share, f"{name}. {step}")

    model = run.settings["model"]
    replay = trainer.replay(
        run.settings, stage(f"Testing {model} on {recipe.tested_on}", 0.05, 0.55)
    )
    progress(0.55, "Testing the baseline")
    baseline = trainer.replay(run.settings | {"model": recipe.baseline}, silent)
    scores: dict[str, Scores] = {
        "candidate": trainer.score(replay),
        "baseline": trainer.score(baseline),
    }
    if live and (contender := on_the_same_task(live.settings, run)) != run.settings:
        try:
            rival = trainer.replay(contender, stage("Testing the live settings", 0.6, 0.75))
            scores["live"] = trainer.score(rival)
        except CannotFit as error:
            progress(0.75, f"The live settings no longer fit this data. {error}")
    estimator = trainer.fit(run.settings, stage(f"Fitting {model} on all the data", 0.75, 0.9))
    details = trainer.describe(estimator, run.settings, stage("Describing the model", 0.9, 0.98))
    progress(0.98, "Saving the version")
    artifact = Artifact(
        estimator=artifacts.dumps(estimator), replay=frames.pack(replay), details=details
    )
    release(run, trainer, scores, artifact)


def on_the_same_task(settings: Settings, run: Run) -> Settings:
    defining = run.recipe.defining
    kept = {name: value for name, value in settings.items() if name not in defining}
    return kept | {name: value for name, value in run.settings.items() if name in defining}


@transaction.atomic
def release(run: Run, trainer: Trainer, scores: dict[str, Scores], artifact: Artifact) -> None:
    """Store the version, and make it live if it has earned that. A cancelled run leaves nothing."""
    deployment = Deployment.locked(run.job)
    verdict = judge(run.recipe, scores, pinned=bool(deployment.pinned_by))
    if not run.this_attempt().finish(Run.Status.SUCCEEDED, verdict.reason):
        return
    newest = Version.objects.filter(job=run.job).aggregate(number=Max("number", default=0))
    artifact.version = version = Version.objects.create(
        job=run.job,
        number=newest["number"] + 1,
        settings=run.settings,
        choices=trainer.choices,
        data_until=trainer.as_of,
        libraries={name: installed_version(name) for name in LIBRARIES},
        scores=scores,
        verdict=verdict.reason,
    )
    artifact.save()
    Run.objects.filter(pk=run.pk).update(version=version, as_of=trainer.as_of, progress=1)
    if verdict.goes_live:
        deployment.live = version
        deployment.save()
        runs.start_refresh(run.job, f"Version {version.number} went live")


def study(run: Run, progress: Progress) -> None:
    options = dict(run.settings)
    progress(0.01, "Reading the data")
    findings = import_string(studies[options.pop("study")].runner)(**options, progress=progress)
    run.this_attempt().update(findings=as_json(findings), progress=1)
    run.this_attempt().finish(Run.Status.SUCCEEDED, findings.headline)


def refresh(run: Run, progress: Progress) -> None:
    run.version = Deployment.of(run.job).live
    try:
        outcome = publish(run, progress)
    except CannotFit as error:
        if run.version:
            raise
        outcome = f"No estimates yet. {error}"  # too little data even for the baseline
    finally:  # a measurement raises its alert even if no model runs
        progress(0.9, "Checking for alerts")
        job_refreshed.send(Run, job=run.job)
    progress(1, "Done")
    run.this_attempt().finish(Run.Status.SUCCEEDED, outcome)


def publish(run: Run, progress: Progress) -> str:
    progress(0.05, "Reading the data")
    kind: type[Trainer] = import_string(run.recipe.trainer)
    kind.catch_up()
    try:
        trainer = kind(run.version.choices if run.version else {})
    except NoData as error:
        kind.withdraw()
        return str(error)
    estimator, replay = serving_model(run, trainer, within(progress, 0.3, 0.5))
    progress(0.5, "Estimating")
    run.as_of = trainer.as_of
    run.save(update_fields=["version", "as_of"])
    trainer.publish(estimator, replay, run)
    return f"Published estimates from {run.version or 'the baseline'}."


def serving_model(run: Run, trainer: Trainer, progress: Progress) -> tuple[Any, pd.DataFrame]:
    """The live estimator with its replay or, failing that, the baseline."""
    if run.version:
        stored = run.version.artifact
        try:
            return artifacts.loads(bytes(stored.estimator)), frames.unpack(stored.replay)
        except Exception:  # an upgraded library can fail in any way on an older model
            logger.exception("Can't read %s", run.version)
            runs.start_training(run.job, run.version.settings, "The live version can't be read")
            run.version = None
    return trainer.fit({"model": run.recipe.baseline}, progress), pd.DataFrame()
