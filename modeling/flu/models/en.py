"""The elastic net (Zou et al. 2018, eq. 1), which is the multi-task one with a single task."""

from modeling.flu.catalog import Settings
from modeling.flu.models import mten
from modeling.flu.panel import Panel
from modeling.flu.search_model import SearchModel, fit_search_model, place_by_place
from modeling.progress import Progress


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    return fit_search_model(
        train, settings, lambda tasks: place_by_place(mten.regress, tasks, progress)
    )
