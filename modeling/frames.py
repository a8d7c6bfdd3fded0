"""Data frames into and out of tables, without a model instance per row."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
from django.db import connection, models


def select(rows: models.QuerySet, columns: Sequence[str]) -> pd.DataFrame:
    """These fields or annotations, with dates as datetime64 and missing numbers as NaN."""
    values = rows.values_list(*columns)
    frame = pd.DataFrame.from_records(list(values), columns=columns)
    selected = values.query.get_compiler(values.db).get_select()[0]
    kinds = (expression.output_field for expression, _, _ in selected)
    return frame.astype({name: dtype(kind) for name, kind in zip(columns, kinds, strict=True)})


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


def insert(model: type[models.Model], frame: pd.DataFrame) -> None:
    """Add a row for each of the frame's. Fields that it lacks take their defaults."""
    fields = [f for f in model._meta.concrete_fields if not isinstance(f, models.AutoField)]
    names = ", ".join(quoted(field) for field in fields)
    statement = f"INSERT INTO {table(model)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    execute(statement, fields, frame)


def update(model: type[models.Model], frame: pd.DataFrame) -> None:
    """Set the frame's columns on the rows whose primary key it holds."""
    key = model._meta.pk
    fields = [f for f in model._meta.concrete_fields if f.attname in frame and f != key]
    changes = ", ".join(f"{quoted(field)} = %s" for field in fields)
    execute(f"UPDATE {table(model)} SET {changes} WHERE {quoted(key)} = %s", [*fields, key], frame)


def execute(statement: str, fields: list[Any], frame: pd.DataFrame) -> None:
    columns = [
        plain_values(field, frame[field.attname])
        if field.attname in frame
        else [field.get_db_prep_save(field.get_default(), connection)] * len(frame)
        for field in fields
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, list(zip(*columns, strict=True)))


def plain_values(field: Any, column: pd.Series) -> Iterable[Any]:
    """What the database driver takes. Each distinct value is converted once."""
    if isinstance(field, models.JSONField):
        return [field.get_db_prep_save(value, connection) for value in column]
    if isinstance(field, models.CharField | models.TextField) or dtype(field) == "str":
        return column.tolist()
    codes, distinct = pd.factorize(column)
    if isinstance(field, models.DateField):
        distinct = pd.DatetimeIndex(distinct).date
    prepared = [field.get_db_prep_save(value, connection) for value in distinct.tolist()]
    return pd.Series([*prepared, None], dtype=object).to_numpy()[codes].tolist()


def table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)


def quoted(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def pack(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(compression="zstd", index=False)


def unpack(content: bytes | memoryview) -> pd.DataFrame:
    return pd.read_parquet(io.BytesIO(content))
