"""Stored models hold words of their examples, so they forget those of examples that are gone."""

import logging
from collections.abc import Iterable

from modeling import artifacts, runs
from modeling.models import Artifact, Deployment
from modeling.text.classify import keep_only_words_of, strongest_features
from surveillance.posts import corpus
from surveillance.posts.models import JOBS

logger = logging.getLogger(__name__)

FEATURES_SHOWN = 12
MARK_LENGTH = 12


def marks(fingerprints: Iterable[str]) -> set[str]:
    """Enough of each example's fingerprint to tell later whether the example is still held."""
    return {fingerprint[:MARK_LENGTH] for fingerprint in fingerprints}


def forget_lost_examples(task: str) -> None:
    """After an erasure or an undo. The live version is also retrained, for its weights."""
    job, held = JOBS[task], corpus.held(task)
    live, present = Deployment.of(job).live, marks(held.fingerprint)
    for pk, details in list(Artifact.objects.filter(version__job=job).values_list("pk", "details")):
        if present.issuperset(details["taught_by"]):
            continue
        this, content, features = Artifact.objects.filter(pk=pk), b"", []
        stored = bytes(this.get().estimator)
        try:
            estimator = artifacts.loads(stored)
        except Exception:  # an upgraded library can fail in any way on an older model
            logger.exception("Can't read version %s of %s, so all of it goes", pk, job)
        else:
            keep_only_words_of(estimator, held.text.tolist())
            content = artifacts.dumps(estimator)
            features = strongest_features(estimator, FEATURES_SHOWN).to_dict("records")
        details |= {"features": features, "taught_by": sorted(present & {*details["taught_by"]})}
        this.update(estimator=content, details=details)
        if live and live.pk == pk:
            runs.start_training(job, live.settings, "Texts that it learnt from are gone")
