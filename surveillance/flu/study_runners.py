"""Hands each flu study the stored data. Imported only in a run's own process."""

from typing import Any

from modeling.errors import CannotFit
from modeling.findings import Findings
from modeling.flu.data import FluData
from modeling.flu.studies.countries import country_helps, suggest_mapping
from modeling.flu.studies.length import training_length as by_length
from modeling.flu.studies.national import national_helped
from modeling.flu.studies.seasons import compare_models
from modeling.flu.studies.sporadic import sporadic_reports
from modeling.progress import Progress, within
from surveillance.flu import inputs, reports
from surveillance.searches import stores
from surveillance.sources.gazetteer import NATION


def data_of(key: str) -> FluData:
    as_of, group = reports.present(), reports.groups().get(key)
    read = group and inputs.read(group, as_of, stores.choose_sources(stores.WEEKLY, as_of))
    if not read:
        raise CannotFit("Those places have no reports. Load some on the Data page.")
    return read.releases


def comparison(group: str, **options: Any) -> Findings:
    return compare_models(data_of(group), **options)


def training_length(group: str, **options: Any) -> Findings:
    return by_length(data_of(group), **options)


def national(group: str, **options: Any) -> Findings:
    return national_helped(data_of(group), nation=NATION.code, **options)


def sporadic(group: str, **options: Any) -> Findings:
    return sporadic_reports(data_of(group), **options)


def countries(
    group: str, helped: str, mapping: list[str], seasons: int, progress: Progress
) -> Findings:
    theirs, ours = data_of(group), data_of(helped)
    pairs = {a.strip(): b.strip() for a, b in (line.split("=") for line in mapping)}
    if not pairs:
        own, other = (list(data.searches.columns.unique("query")) for data in (ours, theirs))
        pairs = suggest_mapping(own, other, progress=within(progress, 0, 0.1))
    return country_helps(
        theirs, ours, mapping=pairs, seasons=seasons, progress=within(progress, 0.1, 1)
    )
