"""Fitted estimators as bytes. No pickles: reading a stored model must not run its code."""

from typing import Any
from zipfile import ZIP_DEFLATED

import skops.io

from modeling.errors import CannotFit

TRUSTED_PACKAGES = ("modeling.", "sklearn.", "numpy.", "scipy.sparse.", "datetime.")


def dumps(estimator: object) -> bytes:
    return skops.io.dumps(estimator, compression=ZIP_DEFLATED, compresslevel=1)


def loads(content: bytes) -> Any:
    types = skops.io.get_untrusted_types(data=content)
    if foreign := [name for name in types if not name.startswith(TRUSTED_PACKAGES)]:
        raise CannotFit(f"The stored model holds unknown parts ({', '.join(foreign)}). Retrain it.")
    return skops.io.loads(content, trusted=types)
