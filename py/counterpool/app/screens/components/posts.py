"""A document, to read on the page and to copy for a wiki, a forum or a chat."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.formats.markup import chat
from counterpool.formats.markup.languages import MARKUPS
from counterpool.lab.charts import DataTable
from counterpool.validation import checks
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph

LANGUAGES = {key: MARKUPS[key].name for key in ("markdown", "wikitext", "dokuwiki", "bbcode", "html")}
LANGUAGES["bbcode-list"] = "BBCode without tables"
CHAT = "chat"
LANGUAGES[CHAT] = "Plain text, for chat"


@dataclass
class PostLanguage:
    language: str = "markdown"


class Post(NamedTuple):
    languages: dict[str, str]
    language: str
    parts: list[str]  # only a chat needs more than one


class LabelledGrid(NamedTuple):
    """A table with labels for a phone, which draws each row as text, where a bare number needs its column's name."""

    grid: ShownTable
    labels: list[str]  # for each column; empty where it holds words


class PreviewBlock(NamedTuple):
    """One block of a document's preview. Only one of these fields is set."""

    heading: Heading | None = None
    paragraph: str = ""
    items: tuple[str, ...] = ()
    table: LabelledGrid | None = None


def post(ui: Ui, document: Document) -> Post:
    chosen = ui.memory(PostLanguage).language
    return Post(LANGUAGES, chosen, chat.messages(document) if chosen == CHAT else [MARKUPS[chosen].document(document)])


def drawn(block: Block) -> PreviewBlock:
    match block:
        case Heading():
            return PreviewBlock(heading=block)
        case Paragraph():
            return PreviewBlock(paragraph=block.text)
        case Items():
            return PreviewBlock(items=tuple(block.texts))
        case DataTable():
            return PreviewBlock(table=LabelledGrid(tabulate(block), _labels(block)))
    return PreviewBlock(paragraph=str(block.value))


def _labels(grid: DataTable) -> list[str]:
    numeric = {column for row in grid.rows for column, cell in enumerate(row) if isinstance(cell, int)}
    return [name if column in numeric else "" for column, name in enumerate(grid.head)]


@action
def language(ui: Ui, value: str) -> None:
    ui.memory(PostLanguage).language = checks.choice(value, "markup", LANGUAGES)
