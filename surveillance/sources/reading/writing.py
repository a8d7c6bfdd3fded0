"""CSV that is safe to open in a spreadsheet, and that `read` gives back unchanged."""

import numbers
from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from .cells import FORMULA, rewrite

_ROWS_PER_BATCH = 10_000


def write_csv(frame: pd.DataFrame, *, header: bool = True) -> bytes:
    """The frame without its index, as UTF-8."""
    headings = ",".join(_field(str(name)) for name in frame.columns)
    parts = [f"{headings}\n".encode()] if header else []
    columns = [_encode(values) for _, values in frame.items()]
    for start in range(0, len(frame), _ROWS_PER_BATCH):
        fields = [column.slice(start, _ROWS_PER_BATCH).dictionary_decode() for column in columns]
        lines = pc.binary_join_element_wise(*fields, ",", null_handling="replace")
        batch = pa.ListArray.from_arrays([0, len(lines)], lines)
        parts += [pc.binary_join(batch, "\n")[0].as_buffer(), b"\n"]
    return b"".join(parts)


def _encode(values: pd.Series) -> pa.DictionaryArray:
    codes, distinct = pd.factorize(values)
    if isinstance(distinct, pd.CategoricalIndex):
        distinct = distinct.astype(distinct.categories.dtype)
    return pa.DictionaryArray.from_arrays(codes, _fields(distinct), mask=codes < 0)


def _fields(values: pd.Index) -> pa.Array:
    if isinstance(values, pd.DatetimeIndex) and values.tz is None:
        unit = "D" if values.is_normalized else "s"
        moments = pa.array(values.to_numpy().astype(f"datetime64[{unit}]"))
        return pc.replace_substring(moments.cast(pa.string()), " ", "T")
    if values.dtype.kind in "iuf":
        return pa.array(values.to_numpy()).cast(pa.string())
    if isinstance(values.dtype, pd.StringDtype):
        texts = pa.array(values.to_numpy(object), pa.string())
        return rewrite(texts, f'^{FORMULA.pattern}|[",;\t\r\n]', _field)
    return pa.array([_field(value) for value in values], pa.string())


def _field(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, numbers.Number):
        return str(value).removesuffix(".0")
    text = str(value)
    if FORMULA.match(text):
        text = f"'{text}"
    # Semicolons and tabs are quoted too, as some spreadsheets split on them.
    if any(character in text for character in '",;\t\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
