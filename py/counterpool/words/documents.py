"""The blocks that a document is made of, independent of how it is shown or exported."""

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
