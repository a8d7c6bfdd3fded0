"""Fitted estimators as bytes. No pickles: reading a stored model must not run its code."""

import sys
from functools import cache
from types import ModuleType
from typing import Any
from zipfile import ZIP_DEFLATED

from modeling.errors import CannotFit

TRUSTED_PACKAGES = ("modeling.", "sklearn.", "numpy.", "scipy.sparse.", "datetime.")
TORCH_ADAPTER = "sklearn.externals.array_api_compat.torch"


@cache
def skops() -> ModuleType:
    """Importing it walks all of scikit-learn, one corner of which would load torch."""
    sys.modules.setdefault(TORCH_ADAPTER, None)  # type: ignore[arg-type]  # None can't be imported
    import skops.io

    if sys.modules[TORCH_ADAPTER] is None:
        del sys.modules[TORCH_ADAPTER]
    return skops.io


def dumps(estimator: object) -> bytes:
    return skops().dumps(estimator, compression=ZIP_DEFLATED, compresslevel=1)


def loads(content: bytes) -> Any:
    types = skops().get_untrusted_types(data=content)
    if foreign := [name for name in types if not name.startswith(TRUSTED_PACKAGES)]:
        raise CannotFit(f"The stored model holds unknown parts ({', '.join(foreign)}). Retrain it.")
    return skops().loads(content, trusted=types)
