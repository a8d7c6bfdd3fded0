"""The text tasks and models, for pages and commands. Nothing heavy is imported here."""

from dataclasses import dataclass

TASKS: dict[str, tuple[str, ...]] = {
    "foodborne": ("sick",),
    "symptoms": (
        "influenza",
        "diarrhea",
        "hayfever",
        "cough",
        "headache",
        "fever",
        "runnynose",
        "cold",
    ),
}
ALL_LABELS = [label for labels in TASKS.values() for label in labels]

LANGUAGES = {
    "ar": "Arabic",
    "de": "German",
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "hi": "Hindi",
    "it": "Italian",
    "ja": "Japanese",
    "ko": "Korean",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ru": "Russian",
    "th": "Thai",
    "tl": "Tagalog",
    "tr": "Turkish",
    "vi": "Vietnamese",
    "zh": "Chinese",
}
_CODES = {name.lower(): code for code, name in LANGUAGES.items()}


def language_name(code: str) -> str:
    return LANGUAGES.get(code, code)


def language_code(label: str) -> str:
    """en-US, en_GB and English are one language."""
    label = label.lower().replace("_", "-").partition("-")[0].strip()
    return _CODES.get(label, label)


@dataclass(frozen=True)
class ModelInfo:
    summary: str
    builder: str
    """`module:function`; the function takes the settings and returns an unfitted model."""
    uses_starter: bool = False


MODELS: dict[str, ModelInfo] = {
    "blend": ModelInfo(
        "The SVM and the encoder together, taught by the starter examples and your own labels.",
        "modeling.text.blend:build",
        uses_starter=True,
    ),
    "svm": ModelInfo(
        "A linear SVM on word 1–3-grams (Sadilek et al. 2017). Needs no download.",
        "modeling.text.svm:build",
    ),
    "encoder": ModelInfo(
        "A pretrained multilingual transformer, fine-tuned (Appelgren et al. 2019).",
        "modeling.text.encoder:build",
    ),
}

DEFAULT = "blend"
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Settings:
    task: str = "foodborne"
    model: str = DEFAULT
    encoder: str = DEFAULT_ENCODER
    """A Hugging Face name or a folder. Left empty, `blend` uses its SVM and downloads nothing."""
    seed: int = 0
    with_starter: bool = False
    """Adds the starter examples for a model that would learn from the user's alone."""
