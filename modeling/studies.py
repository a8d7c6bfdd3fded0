"""Studies: runs that answer a question about the models, and change nothing that is live."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from django import forms

from modeling.findings import Findings
from modeling.registry import Registry


@dataclass(frozen=True)
class Study:
    name: str
    job: str
    label: str
    question: str
    options: type[forms.Form]
    runner: str  # a dotted path to a function of the cleaned options and `progress`, by keyword


studies = Registry[Study]()


def as_json(findings: Findings) -> dict[str, Any]:
    return {
        "headline": findings.headline,
        "tables": [
            {
                "title": table.title,
                "note": table.note,
                "plot": asdict(table.plot) if table.plot else None,
                **json.loads(table.rows.to_json(orient="split", index=False, date_format="iso")),
            }
            for table in findings.tables
        ],
    }
