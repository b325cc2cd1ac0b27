"""A document as plain text for a chat, in messages that Discord takes whole."""

import re
import textwrap
from collections.abc import Iterator

from counterpool.formats.links.chat import harmless_in_chat
from counterpool.lab.charts import DataTable
from counterpool.words.cells import cell_text
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph

LONGEST_MESSAGE = 2000
LONGEST_EMBED = 4096


def messages(document: Document) -> list[str]:
    """Split a document between its lines, keeping each heading with the line after it."""
    found = [""]
    for passage in _passages(document):
        if found[-1] and length(found[-1] + passage) > LONGEST_MESSAGE:
            found.append("")
        found[-1] += passage
    return [message.strip() for message in found]


def _passages(document: Document) -> Iterator[str]:
    heading = ""
    for block in document:
        if isinstance(block, Heading):
            yield heading
            heading = f"\n\n{_unlisted(harmless_in_chat(block.text).upper())}"
            continue
        for number, line in enumerate(piece for whole in _lines(block) for piece in _pieces(whole)):
            yield f"{heading}\n{_unlisted(line)}" if heading or number else f"\n\n{_unlisted(line)}"
            heading = ""
    yield heading


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph() | Heading():
            yield harmless_in_chat(block.text)
        case Items():
            yield from (f"• {harmless_in_chat(text)}" for text in block.texts)
        case DataTable():
            for row in block.rows:
                cells = ((name, cell) for name, cell in zip(block.head, row, strict=True) if cell is not None)
                texts = (cell if isinstance(cell, str) else f"{name} {cell_text(cell)}" for name, cell in cells)
                yield f"• {harmless_in_chat(' · '.join(texts))}"
        case _:
            yield f"{harmless_in_chat(cell_text(block))}: {block.target}"


def _unlisted(line: str) -> str:
    """A line that no chat takes for the start of a list."""
    return re.sub(r"^(\d+)\. ", r"\1․ ", re.sub(r"^[-+] ", "• ", line))


def _pieces(line: str) -> list[str]:
    """A line, cut at spaces if it is long, so that it fits with a heading even if every character counts twice."""
    return textwrap.wrap(line, LONGEST_MESSAGE // 3, break_on_hyphens=False, break_long_words="://" not in line)


def length(text: str) -> int:
    """A text's length as Discord counts it, where an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
