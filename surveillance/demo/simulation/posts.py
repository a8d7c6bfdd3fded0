"""Posts from three places, in which fever and flu rise with the wave in one of them."""

import numpy as np
import pandas as pd

from surveillance.demo.simulation.flu import FLU_REGION

DAYS, POSTS_A_DAY = 30 * 7, 90
PLACES = (FLU_REGION, "HHS1", "HHS9")
# Each kind of post, with its usual share of all posts, and its share at the height of the wave.
KINDS = {
    "fever": (0.02, 0.11, ["I have a fever and can't get warm", "temperature of 102 and chills"]),
    "flu": (0.01, 0.06, ["the doctor says I have the flu", "tested positive for flu, in bed"]),
    "cough": (0.03, 0.05, ["I can't stop coughing", "this cough kept me up all night"]),
    "headache": (0.04, 0.04, ["my head is pounding", "I have a splitting headache"]),
    "cold": (0.03, 0.03, ["I caught a cold", "down with a cold and a runny nose"]),
    "stomach": (0.02, 0.02, ["threw up all night after dinner, food poisoning", "I have diarrhea"]),
}
ORDINARY = [
    *("the bus is late again", "best tacos in town", "what a game last night", "new shoes day"),
    *("walking the dog by the river", "so sick of this traffic", "got my flu shot"),
    *("anyone know a good plumber", "finally finished that book", "coffee first, emails later"),
]
ENDINGS = ["", "", "!", "...", " today", " ugh", " lol", " again"]


def simulate_posts(rng: np.random.Generator, today: pd.Timestamp) -> dict[str, pd.DataFrame]:
    count = DAYS * POSTS_A_DAY
    age, place = rng.uniform(0, DAYS, count), rng.choice(PLACES, count)
    wave = np.exp(-((age / 12) ** 2)) * (place == FLU_REGION)
    shares = np.cumsum([usual + wave * (peak - usual) for usual, peak, _ in KINDS.values()], axis=0)
    kind = (rng.random(count) > shares).sum(axis=0)
    phrases = [*(phrases for _, _, phrases in KINDS.values()), ORDINARY]
    picks = rng.integers(1000, size=(count, 2))
    texts = [
        phrases[k][a % len(phrases[k])] + ENDINGS[b % len(ENDINGS)]
        for k, (a, b) in zip(kind, picks, strict=True)
    ]
    posts = {
        "id": np.arange(count),
        "author": np.char.add("user", rng.integers(8000, size=count).astype(str)),
        "time": (today - pd.to_timedelta(age, "D")).floor("s"),
        "text": texts,
        "place": place,
        "language": "en",
    }
    return {"posts": pd.DataFrame(posts)}
