"""A text as blocks, whatever shows it or writes it out."""

from collections.abc import Sequence
from typing import NamedTuple

from counterpool.lab.charts import DataTable, Link


class Heading(NamedTuple):
    text: str
    level: int = 2  # 1 for the title


class Paragraph(NamedTuple):
    text: str


class Items(NamedTuple):
    texts: Sequence[str]


Block = Heading | Paragraph | Items | DataTable | Link
Document = list[Block]
