"""A Gaussian process per place (Zou et al. 2018, eq. 6): the multi-task one with a single task."""

from modeling.flu.catalog import Settings
from modeling.flu.models import mtgp
from modeling.flu.panel import Panel
from modeling.flu.search_model import SearchModel, fit_search_model, place_by_place
from modeling.progress import Progress


def fit(train: Panel, settings: Settings, progress: Progress) -> SearchModel:
    return fit_search_model(
        train, settings, lambda tasks: place_by_place(mtgp.regress, tasks, progress)
    )
