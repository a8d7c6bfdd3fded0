"""The air models and their settings. Light to import, since the web process reads it."""

from dataclasses import dataclass

POLLUTANTS = ("O3", "NO2", "PM2.5")
INPUTS = ("weather", "history", "search")


@dataclass(frozen=True)
class ModelInfo:
    summary: str
    implementation: str
    """Its subclass of `Model`, as `module:name`."""
    refits_yearly: bool = False
    """Whether a long backtest retrains it, as the site does. The paper's models train once."""


MODELS = {
    "blend": ModelInfo(
        "Estimates each day's concentration, with an interval, from this place and those that "
        "move with it.",
        "modeling.air.blend:Blend",
        refits_yearly=True,
    ),
    "yesterday": ModelInfo(
        "Says that today is elevated if yesterday was: the baseline to beat.",
        "modeling.air.yesterday:Yesterday",
    ),
    "logistic": ModelInfo(
        "Logistic regression with an elastic net on the last week's inputs (Lin et al. 2022).",
        "modeling.air.tabular:Logistic",
    ),
    "forest": ModelInfo(
        "A random forest on the last week's inputs (Lin et al. 2022).",
        "modeling.air.tabular:Forest",
    ),
    "lstm": ModelInfo(
        "A neural network that reads a week of sensors and a week of searches (Lin et al. 2022).",
        "modeling.air.lstm:Lstm",
    ),
    "lstm-embed": ModelInfo(
        "The LSTM, with searches grouped by what their words mean; downloads a sentence encoder.",
        "modeling.air.lstm:EmbeddingLstm",
    ),
    "dl-lstm": ModelInfo(
        "The LSTM, learning its own dictionary of search terms; downloads a sentence encoder.",
        "modeling.air.lstm:DictionaryLstm",
    ),
}
DEFAULT = "blend"
BASELINE = "yesterday"


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT
    inputs: tuple[str, ...] = INPUTS
    search_lead: int = 0
    """1 reads the next day's searches, as Lin et al. do: for studies, never for alerts."""
    seed: int = 0
    fixed_threshold: float | None = None
    """A concentration that counts as elevated everywhere, in place of each mean + 1 SD."""
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """The sentence encoder that gives `lstm-embed` and `dl-lstm` their term embeddings."""
