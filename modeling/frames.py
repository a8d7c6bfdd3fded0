"""Data frames into and out of tables, without a model instance per row."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd
from django.db import connection, models, transaction

ROWS_PER_STATEMENT = 40
ROWS_PER_PART = 2000
ROWS_PER_FILL = 50_000


def select(rows: models.QuerySet, columns: Sequence[str]) -> pd.DataFrame:
    """These fields or annotations, with dates as datetime64 and missing numbers as NaN."""
    values = rows.values_list(*columns)
    return typed(list(values), values, columns)


def select_in_parts(rows: models.QuerySet, columns: Sequence[str]) -> Iterator[pd.DataFrame]:
    """The same in little memory. There is always a first part, even if it is empty."""
    values = rows.values_list(*columns)
    records = values.iterator(ROWS_PER_PART)
    while len(part := list(islice(records, ROWS_PER_PART))) == ROWS_PER_PART:
        yield typed(part, values, columns)
    yield typed(part, values, columns)


def typed(records: list[tuple], values: models.QuerySet, columns: Sequence[str]) -> pd.DataFrame:
    selected = values.query.get_compiler(values.db).get_select()[0]
    frame = pd.DataFrame.from_records(records, columns=columns)
    for name, (expression, *_) in zip(columns, selected, strict=True):
        if frame[name].dtype != (kind := dtype(expression.output_field)):  # most are right already
            frame[name] = frame[name].astype(kind)
    return frame


def dtype(field: Any) -> str:
    if field.is_relation:
        return dtype(field.target_field)
    match field.get_internal_type():
        case "CharField" | "TextField":
            return "str"
        case "DateField":
            return "datetime64[s]"
        case "BooleanField" if not field.null:
            return "bool"
        case "JSONField" | "DateTimeField":
            return "object"
        case "FloatField":
            return "float64"
    return "float64" if field.null else "int64"


def grids(frame: pd.DataFrame, axes: dict[str, Any]) -> dict[str, np.ndarray]:
    """Each other column as an array over the key columns' given labels, with NaN for no row."""
    full = frame.set_index(list(axes)).reindex(pd.MultiIndex.from_product(axes.values()))
    shape = [len(labels) for labels in axes.values()]
    return {str(name): values.to_numpy().reshape(shape) for name, values in full.items()}


def insert(model: type[models.Model], frame: pd.DataFrame) -> None:
    """Add a row for each of the frame's. Fields that it lacks take their defaults."""
    fields = [f for f in model._meta.concrete_fields if not isinstance(f, models.AutoField)]
    statements = inserts(table(model), fields, frame)  # first, since the write lock is scarce
    with transaction.atomic(savepoint=False):
        run(statements)


def inserts(table_name: str, fields: list[Any], frame: pd.DataFrame) -> dict[str, list]:
    names, marks = ", ".join(map(quoted, fields)), f"({', '.join(['%s'] * len(fields))})"
    cells = rows_of(fields, frame)
    # Many rows to a statement, which spares the database most of its work for each.
    whole = len(cells) - len(cells) % ROWS_PER_STATEMENT
    # The transaction undoes a failure, so SQLite needn't keep a journal for each statement too.
    verb = "INSERT OR FAIL" if connection.vendor == "sqlite" else "INSERT"
    return {
        f"{verb} INTO {table_name} ({names}) VALUES {', '.join([marks] * size)}": (
            part.reshape(-1, size * len(fields)).tolist()
        )
        for part, size in ((cells[:whole], ROWS_PER_STATEMENT), (cells[whole:], 1))
    }


def run(statements: dict[str, list]) -> None:
    with connection.cursor() as cursor:
        for statement, values in statements.items():
            cursor.executemany(statement, values)


@contextmanager
def staging() -> Iterator[None]:
    """For many writes that mean nothing until a later one, whose commit then makes all durable."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    quick = {"synchronous": 1, "cache_size": -128_000, "wal_autocheckpoint": 50_000}
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in quick}
        try:
            for name, value in quick.items():
                cursor.execute(f"PRAGMA {name} = {value}")
            yield
        finally:
            for name, value in usual.items():
                cursor.execute(f"PRAGMA {name} = {value}")


def update(model: type[models.Model], frame: pd.DataFrame) -> None:
    """Set the frame's columns on the rows whose primary key it holds."""
    prepare_update(model, frame)()


def prepare_update(model: type[models.Model], frame: pd.DataFrame) -> Callable[[], None]:
    """Does the slow part of `update` now, with no lock, and gives the rest to call later.

    The rows wait in a temporary table, which only this connection sees.
    """
    key = model._meta.pk
    fields = [f for f in model._meta.concrete_fields if f.attname in frame and f != key]
    target, waiting = table(model), f"waiting_{uuid4().hex}"
    with connection.cursor() as cursor:
        cursor.execute(
            f"CREATE TEMPORARY TABLE {waiting} AS "
            f"SELECT {', '.join(map(quoted, [key, *fields]))} FROM {target} LIMIT 0"
        )
    in_order = frame.sort_values(key.attname)
    for start in range(0, len(frame), ROWS_PER_FILL):
        run(inserts(waiting, [key, *fields], in_order[start : start + ROWS_PER_FILL]))

    def finish() -> None:
        changes = ", ".join(f"{quoted(field)} = {waiting}.{quoted(field)}" for field in fields)
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {target} SET {changes} FROM {waiting} "
                f"WHERE {target}.{quoted(key)} = {waiting}.{quoted(key)}"
            )
            cursor.execute(f"DELETE FROM {waiting}")  # SQLite can't drop it amid another read

    return finish


def rows_of(fields: list[Any], frame: pd.DataFrame) -> np.ndarray:
    cells = np.empty((len(frame), len(fields)), dtype=object)
    for at, field in enumerate(fields):
        if field.attname in frame:
            cells[:, at] = plain_values(field, frame[field.attname])
        else:
            cells[:, at] = bound(field.get_db_prep_save(field.get_default(), connection))
    return cells


def plain_values(field: Any, column: pd.Series) -> Iterable[Any]:
    """What the database driver takes. Each distinct value is converted once."""
    if isinstance(field, models.JSONField):
        return [field.get_db_prep_save(value, connection) for value in column]
    if isinstance(field, models.CharField | models.TextField) or dtype(field) == "str":
        return column.to_numpy(object)
    if isinstance(field, models.IntegerField) and column.dtype == "int64":
        return column.to_numpy(object)
    if isinstance(field, models.FloatField) and column.dtype == "float64":
        return column.to_numpy(object, na_value=bound(None))
    codes, distinct = pd.factorize(column)
    if isinstance(field, models.DateField):
        distinct = pd.DatetimeIndex(distinct).date
    prepared = [field.get_db_prep_save(value, connection) for value in distinct.tolist()]
    return pd.Series(map(bound, [*prepared, None]), dtype=object).to_numpy()[codes]


def bound(value: Any) -> Any:
    """Python's sqlite3 is slow to take None and booleans, and stores NaN as NULL."""
    if connection.vendor != "sqlite" or not (value is None or isinstance(value, bool)):
        return value
    return np.nan if value is None else int(value)


def table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def quoted(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def pack(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(compression="zstd", index=False)


def unpack(content: bytes | memoryview) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))
