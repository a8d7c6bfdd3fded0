from typing import Any

from django import forms

from surveillance.sources import mappings
from surveillance.sources.datasets import all_readers
from surveillance.sources.models import Import
from surveillance.sources.reading import Choice, Column
from surveillance.sources.reading.limits import MAX_LABEL_CHARACTERS
from surveillance.sources.reading.mapping import targets
from surveillance.sources.reading.proposing import propose

SAMPLES_SHOWN = 3


class MappingForm(forms.Form):
    """What each column of a table holds, and what is the same in all its rows."""

    def __init__(self, batch: Import, kind: str = "", data: Any = None) -> None:
        super().__init__(data)
        self.layout = mappings.from_json(batch.layout)
        self.kinds = mappings.kinds()
        kind = kind if kind in self.kinds else ""
        said = batch.question.get("proposal") or self.layout.mapping
        if not said.get("columns") or kind not in ("", said["kind"]):
            usual = batch.dataset_name or said.get("kind", "")
            said = {"place": batch.options.get("place")} | propose(
                self.layout, all_readers(), kind or usual
            )
        self.kind = said["kind"]
        self.reader = targets(all_readers())[self.kind]
        self.add_columns(said["columns"])
        place = {"location": said["place"]} if said.get("place") else {}
        self.add_values(said.get("values", {}) | place, list(said["columns"].values()))

    def add_columns(self, said: dict[str, str]) -> None:
        offered = [
            each for each in self.reader.columns if each.offered or each.name in said.values()
        ]
        choices = [("", "Ignore"), *((each.name, title(each)) for each in offered)]
        for at, (heading, samples) in enumerate(self.layout.samples.items()):
            self.fields[f"column-{at}"] = forms.ChoiceField(
                label=heading,
                help_text=" · ".join([text for text in samples if text][:SAMPLES_SHOWN]),
                choices=choices,
                required=False,
                initial=said.get(heading, ""),
            )

    def add_values(self, said: dict[str, str], from_columns: list[str]) -> None:
        # With several columns of figures, their headings say what is missing.
        is_across = any(from_columns.count(name) > 1 for name in self.reader.measures)
        for column in self.reader.columns:
            if not column.shared:
                continue
            common: dict[str, Any] = {
                "label": title(column),
                "required": False,
                "initial": said.get(column.name),
                "help_text": column.example,
            }
            field: forms.Field
            if column.required and column.name not in from_columns and not is_across:
                common["label"] += " (needed)"
            if isinstance(column.kind, Choice):
                choices = [("", "–"), *((word, word) for word in column.kind.spellings)]
                field = forms.ChoiceField(choices=choices, **common)
            else:
                field = forms.CharField(max_length=MAX_LABEL_CHARACTERS, **common)
            if column.name == "location":
                field.widget.attrs |= {"list": "places", "autocomplete": "off"}
            self.fields[f"value-{column.name}"] = field

    @property
    def columns(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column-")]

    @property
    def values(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("value-")]

    @property
    def needs(self) -> list[str]:
        titles = {column.name: title(column) for column in self.reader.columns}
        return [titles.get(lack, lack) for lack in self.reader.lacking(set())]

    def mapping(self, cleaned: dict[str, str]) -> dict[str, Any]:
        columns = {field.label: cleaned[field.name] for field in self.columns}
        values = {field.name.removeprefix("value-"): cleaned[field.name] for field in self.values}
        values = {name: text for name, text in values.items() if text}
        return {"kind": self.kind, "columns": columns, "values": values}


def title(column: Column) -> str:
    return column.title or column.name.replace("_", " ").capitalize()
