from inspections.models.department import Absence, District, Policy
from inspections.models.evidence import Complaint, Credit, Gathering, SickPost
from inspections.models.trial import Pair, Trial
from inspections.models.venues import (
    Inspection,
    IssuedRanking,
    Listing,
    Rank,
    Venue,
    active,
    around,
)
from inspections.models.visits import Dispatch, DispatchQuerySet, Notice

__all__ = [
    "Absence",
    "Complaint",
    "Credit",
    "Dispatch",
    "DispatchQuerySet",
    "District",
    "Gathering",
    "Inspection",
    "IssuedRanking",
    "Listing",
    "Notice",
    "Pair",
    "Policy",
    "Rank",
    "SickPost",
    "Trial",
    "Venue",
    "active",
    "around",
]
