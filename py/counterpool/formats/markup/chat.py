"""A document as plain text for a chat, in messages that Discord takes whole."""

import re
import textwrap
from collections.abc import Iterator

from counterpool.formats.links.chat import harmless_in_chat
from counterpool.lab.charts import DataTable
from counterpool.words.cells import cell_text
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph

LONGEST_MESSAGE = 2000


def messages(document: Document) -> list[str]:
    """Split a document between its lines, and never just after a heading."""
    found, heading = [""], ""
    for block in document:
        if isinstance(block, Heading):
            heading += f"\n\n{_text(block.text).upper()}"
            continue
        for number, line in enumerate(piece for whole in _lines(block) for piece in _pieces(whole)):
            addition = f"{heading}\n{line}" if heading or number else f"\n\n{line}"
            if _length(found[-1] + addition) > LONGEST_MESSAGE:
                found.append("")
            found[-1], heading = found[-1] + addition, ""
    if _length(found[-1] + heading) > LONGEST_MESSAGE:
        found.append("")
    found[-1] += heading
    return [message.strip() for message in found]


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph() | Heading():
            yield _text(block.text)
        case Items():
            yield from (f"• {_text(text)}" for text in block.texts)
        case DataTable():
            for row in block.rows:
                cells = ((name, cell) for name, cell in zip(block.head, row, strict=True) if cell is not None)
                texts = (cell if isinstance(cell, str) else f"{name} {cell_text(cell)}" for name, cell in cells)
                yield f"• {_text(' · '.join(texts))}"
        case _:
            yield f"{_text(cell_text(block))}: {block.target}"


def _text(text: str) -> str:
    """Text that no chat formats, even as the start of a list."""
    return re.sub(r"^(\d+)\. ", r"\1․ ", re.sub(r"^[-+] ", "• ", harmless_in_chat(text)))


def _pieces(line: str) -> list[str]:
    """A line, cut at spaces if it is long, so that it fits with a heading even if every character counts twice."""
    return textwrap.wrap(line, LONGEST_MESSAGE // 3, break_on_hyphens=False, break_long_words="://" not in line)


def _length(text: str) -> int:
    """As JavaScript counts, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
