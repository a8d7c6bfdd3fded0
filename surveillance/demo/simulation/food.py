"""Inspections on New York's cycle, and complaints, both driven by each kitchen's hidden state."""

import numpy as np
import pandas as pd

from surveillance.demo.simulation.series import drift
from surveillance.demo.simulation.streets import BAD_KITCHENS, METRES_PER_DEGREE, simulate_venues

WEEKS = 4 * 52 + 1
DAYS = 7 * WEEKS
LOWEST_B, LOWEST_C = 14, 28
LAPSE_WEEKS = 12
BURST_COMPLAINTS, BURST_DAYS = 6, 18
FORGOTTEN_EVERY, FORGOTTEN_DAYS = 30, 380  # so that some routine visits are overdue, as in any city


def simulate_food(
    rng: np.random.Generator, today: pd.Timestamp, count: int
) -> dict[str, pd.DataFrame]:
    venues = simulate_venues(rng, count)
    days = pd.date_range(end=today - pd.Timedelta(days=1), periods=DAYS)
    planted = venues.venue_id.isin(BAD_KITCHENS).to_numpy()
    opens = np.where(~planted & (rng.random(count) < 0.2), rng.integers(DAYS, size=count), 0)
    closes = np.where(venues.status == "closed", DAYS - rng.integers(30, 400, count), DAYS)
    lapsed = _lapses(rng, count) & ~planted
    hazard = (
        venues.pop("hazard").to_numpy() + 0.3 * drift(rng, (WEEKS, count), 0.985) + 1.5 * lapsed
    )
    week_starts = np.arange(0, DAYS, 7)[:, None]
    trading = (opens <= week_starts) & (week_starts < closes)
    weekly_complaints = trading * (0.0012 * np.exp(0.5 * hazard) + 0.13 * lapsed)
    inspections = _records(rng, _visits(rng, days, hazard, opens, closes), venues, days)
    forgotten = inspections.venue_id.isin(venues.venue_id[FORGOTTEN_EVERY::FORGOTTEN_EVERY])
    is_owed = forgotten & (pd.to_datetime(inspections.date) > days[-FORGOTTEN_DAYS])
    return {
        "venues": venues,
        "inspections": inspections[~is_owed],
        "complaints": _complaints(rng, weekly_complaints, planted, venues, days),
    }


def _lapses(rng: np.random.Generator, count: int) -> np.ndarray:
    """(week, venue): spells, such as a failing cooler, that patrons notice before inspectors do."""
    begun = (rng.random((WEEKS + LAPSE_WEEKS, count)) < 0.0025).cumsum(axis=0)
    return begun[LAPSE_WEEKS:] > begun[:-LAPSE_WEEKS]


def _visits(
    rng: np.random.Generator,
    days: pd.DatetimeIndex,
    hazard: np.ndarray,
    opens: np.ndarray,
    closes: np.ndarray,
) -> pd.DataFrame:
    """Each venue's visits in turn. A failure brings a re-inspection, then an earlier next cycle."""
    venue = np.arange(len(opens))
    day = opens + rng.integers(20, np.where(opens > 0, 130, 270))
    again = np.zeros(len(venue), dtype=bool)
    rounds = []
    while len(venue):
        weekend = (days[0].day_of_week + day) % 7 >= 5
        day = day + weekend * rng.integers(2, 6, len(day))
        due = day < closes[venue]
        venue, day, again = venue[due], day[due], again[due]
        state = hazard[day // 7, venue] - 0.8 * again + rng.normal(0, 0.6, len(day))
        score = np.minimum(10.2 * np.exp(0.52 * state), 75).round().astype(int)
        rounds.append(pd.DataFrame({"venue": venue, "day": day, "again": again, "score": score}))
        owed = ~again & (score >= LOWEST_B)
        wait = np.select([owed, again], [24, 165], 270) * rng.uniform(0.7, 1.3, len(day))
        day, again = day + wait.astype(int), owed
    return pd.concat(rounds).sort_values(["day", "venue"], ignore_index=True)


def _records(
    rng: np.random.Generator, visits: pd.DataFrame, venues: pd.DataFrame, days: pd.DatetimeIndex
) -> pd.DataFrame:
    score = visits.score.to_numpy()
    failed = score >= LOWEST_B
    grade = np.select([score >= LOWEST_C, failed], ["C", "B"], "A")
    critical = (score * rng.uniform(0.5, 0.9, len(score)) / 6).astype(int)
    return pd.DataFrame(
        {
            "inspection_id": [f"I{number:06}" for number in range(1, len(visits) + 1)],
            "venue_id": venues.venue_id.to_numpy()[visits.venue],
            "date": days[visits.day].strftime("%Y-%m-%d"),
            "kind": np.where(visits.again, "reinspection", "routine"),
            "score": score,
            # As in New York, a failed first visit is not graded until the re-inspection.
            "grade": np.where(failed & ~visits.again, "", grade),
            "critical_violations": critical,
            "other_violations": np.ceil((score - 6 * critical) / 4).astype(int),
            "failed": failed.astype(int),
        }
    )


def _complaints(
    rng: np.random.Generator,
    weekly_rate: np.ndarray,
    planted: np.ndarray,
    venues: pd.DataFrame,
    days: pd.DatetimeIndex,
) -> pd.DataFrame:
    week, venue = np.nonzero(rng.random(weekly_rate.shape) < weekly_rate)
    burst = np.repeat(np.flatnonzero(planted), BURST_COMPLAINTS)
    day = np.append(
        7 * week + rng.integers(7, size=len(week)),
        DAYS - 1 - rng.integers(BURST_DAYS, size=len(burst)),
    )
    about = venues.iloc[np.append(venue, burst)]
    received = days[day] + pd.to_timedelta(rng.integers(7 * 60, 22 * 60, len(day)), unit="min")
    astray = rng.normal(0, 8, (len(day), 2)) / METRES_PER_DEGREE
    complaints = (
        (about[["latitude", "longitude"]] + astray)
        .round(6)
        .assign(received_at=received.strftime("%Y-%m-%dT%H:%M:%S"), address=about.address.array)
        .sort_values("received_at", kind="stable")
        .assign(
            complaint_id=[f"C{number:05}" for number in range(1, len(day) + 1)],
            descriptor="Food Poisoning",
        )
    )
    return complaints[
        ["complaint_id", "received_at", "descriptor", "address", "latitude", "longitude"]
    ]
