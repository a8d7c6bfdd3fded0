import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.venues.timeline import Timeline

# Few distinct days, so that they collide; one lies in 1900, as in New York's feed.
MOMENTS = st.lists(st.tuples(st.integers(0, 3), st.sampled_from([-25567, 0, 1, 2, 30, 20000])))


@settings(derandomize=True, deadline=None, database=None)
@given(MOMENTS, MOMENTS, st.sampled_from([None, 1, 30]))
def test_it_agrees_with_a_plain_loop(events, questions, half_life):
    keys, days = np.array(events, dtype=int).reshape(-1, 2).T
    values = np.arange(1.0, len(events) + 1)[:, None]
    timeline = Timeline(keys, days, *np.array(questions, dtype=int).reshape(-1, 2).T)

    sums, latest = [], []
    for key, day in questions:
        earlier = [(d, n) for n, (k, d) in enumerate(events, start=1) if k == key and d < day]
        sums.append(sum(n * 0.5 ** ((day - d) / (half_life or np.inf)) for d, n in earlier))
        latest.append(max(earlier, default=(0, 0))[1])
    np.testing.assert_allclose(timeline.sums(values, half_life)[:, 0], sums, atol=1e-9)
    assert timeline.latest(values)[:, 0].tolist() == latest
