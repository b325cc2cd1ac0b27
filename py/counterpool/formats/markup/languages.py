"""Tables, links and whole documents in each wiki's markup."""

import html
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from counterpool.lab.charts import Cell, DataTable, Link
from counterpool.validation import checks
from counterpool.words.cells import cell_text
from counterpool.words.documents import Block, Document, Heading, Items, Paragraph


class Markup(NamedTuple):
    """How one language keeps text as text, and writes a link and a table. A row is (start, between cells, end)."""

    name: str
    escape: Callable[[str], str]
    link: str
    head: tuple[str, str, str]
    row: tuple[str, str, str]
    frame: tuple[str, str] = ("", "")
    ruled: bool = False
    address: Callable[[str], str] = str
    paragraph: str = "{}"
    listed: bool = False  # Where there are no tables, each row is an item of a list, and names its own columns.

    headings: tuple[str, str] = ("[size=150][b]{}[/b][/size]", "[b]{}[/b]")
    heading_text: Callable[[str], str] | None = None  # where a heading takes no escapes
    items: tuple[str, str, str] = ("", "* {}", "")  # what opens a list, one item, and what closes it

    def text(self, text: str) -> str:
        return self.escape(checks.without_direction_controls(text))

    def document(self, blocks: Document) -> str:
        return "\n\n".join(map(self._block, blocks)) + "\n"

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                escape = self.heading_text or self.escape
                return self.headings[block.level - 1].format(escape(checks.without_direction_controls(block.text)))
            case Paragraph():
                return self.paragraph.format(self.text(block.text))
            case Items():
                opening, item, closing = self.items
                lines = [opening, *(item.format(self.text(text)) for text in block.texts), closing]
                return "\n".join(filter(None, lines))
            case DataTable():
                return self.table(block)
        return self.paragraph.format(self.cell(block))

    def cell(self, cell: Cell) -> str:
        shown = cell_text(cell)
        text = shown if re.fullmatch(r"(?:[−–]|−?\d+(?:\.\d+)?%?)?", shown) else self.text(shown)
        if not isinstance(cell, Link):
            return text or " "
        return self.link.format(text=text, address=self.address(str(cell.target)))

    def table(self, grid: DataTable) -> str:
        if self.listed:
            items = [_line(self.row, self.labelled(grid, row)) for row in grid.rows]
            return "\n".join([self.frame[0], *items, self.frame[1]])
        lines = [self.frame[0], _line(self.head, [self.cell(name) for name in grid.head])]
        if self.ruled:
            lines.append(_line(self.row, ["---" for _ in grid.head]))
        return "\n".join([*lines, *map(self.table_row, grid.rows), self.frame[1]]).strip()

    def table_row(self, row: Sequence[Cell]) -> str:
        return _line(self.row, [self.cell(cell) for cell in row])

    def labelled(self, grid: DataTable, row: Sequence[Cell]) -> list[str]:
        return [
            self.cell(cell) if isinstance(cell, Link) else f"{self.cell(name)}: {self.cell(cell)}"
            for name, cell in zip(grid.head, row, strict=True)
        ]


def _unless_plain(escape: Callable[[str], str]) -> Callable[[str], str]:
    """Wrap an escaping function so that it leaves ordinary words readable.

    Capitals in a row are still escaped, as they may be a magic word such as ISBN.
    """
    word = r"[^\W_]+(?:’[^\W_]+)?|\d+(?:\.\d+)?%"
    sentences = re.compile(rf"(?:{word})(?:[,.:]? (?:{word}))*\.?")
    return lambda text: text if sentences.fullmatch(text) and not re.search(r"\w[A-Z]|\dx\d", text) else escape(text)


def _markdown(text: str) -> str:
    text = re.sub(r"[\\`*_{}\[\]()<>#!|~&$%=^@]|^[-+]|:(?=/|[a-z+]\w*:)|(?<=www)\.", r"\\\g<0>", text)
    return re.sub(r"^(\d+)\.", r"\1\\.", text)  # as a numbered list starts


def _dokuwiki(text: str) -> str:
    return "<nowiki>" + re.sub(r"(?i)</nowiki>", r"</nowiki>%%\g<0>%%<nowiki>", text) + "</nowiki>"


def _entities(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]|(?<=\w)[A-Z]", lambda mark: f"&#{ord(mark[0])};", text)


MARKUPS = {
    "html": Markup(
        "HTML",
        html.escape,
        '<a href="{address}">{text}</a>',
        ("<tr><th>", "</th><th>", "</th></tr>"),
        ("<tr><td>", "</td><td>", "</td></tr>"),
        ("<table>", "</table>"),
        address=html.escape,
        paragraph="<p>{}</p>",
        headings=("<h1>{}</h1>", "<h2>{}</h2>"),
        items=("<ul>", "<li>{}</li>", "</ul>"),
    ),
    "wikitext": Markup(
        "Wikitext",
        _unless_plain(lambda text: f"<nowiki>{html.escape(text, quote=False)}</nowiki>"),
        "[{address} {text}]",
        ("! ", " !! ", ""),
        ("|-\n| ", " || ", ""),
        ('{| class="wikitable"', "|}"),
        headings=("== {} ==", "=== {} ==="),
    ),
    # DokuWiki does not parse a link's label, so labels there are only ever our own words.
    "dokuwiki": Markup(
        "DokuWiki",
        _unless_plain(_dokuwiki),
        "[[{address}|{text}]]",
        ("^ ", " ^ ", " ^"),
        ("| ", " | ", " |"),
        headings=("====== {} ======", "===== {} ====="),
        heading_text=lambda text: text.replace("=", "＝"),
        items=("", "  * {}", ""),
    ),
    "tiddlywiki": Markup(
        "TiddlyWiki",
        _entities,
        "[ext[{text}|{address}]]",
        ("|!", "|!", "|"),
        ("|", "|", "|"),
        headings=("! {}", "!! {}"),
    ),
    "markdown": Markup(
        "Markdown",
        _markdown,
        "[{text}]({address})",
        ("| ", " | ", " |"),
        ("| ", " | ", " |"),
        ruled=True,
        headings=("# {}", "## {}"),
        items=("", "- {}", ""),
    ),
    # BBCode has no escape that all forums share, so brackets and the @ of a mention become look-alikes.
    "bbcode": Markup(
        "BBCode",
        lambda text: text.translate(str.maketrans("[]<>@", "［］‹›＠")),
        "[url={address}]{text}[/url]",
        ("[tr][th]", "[/th][th]", "[/th][/tr]"),
        ("[tr][td]", "[/td][td]", "[/td][/tr]"),
        ("[table]", "[/table]"),
        items=("[list]", "[*]{}", "[/list]"),
    ),
}
# Python-Markdown, which MkDocs uses, knows only some of the escapes with a backslash.
MARKUPS["python-markdown"] = MARKUPS["markdown"]._replace(escape=_unless_plain(_entities))
MARKUPS["bbcode-list"] = MARKUPS["bbcode"]._replace(row=("[*]", "; ", ""), frame=("[list]", "[/list]"), listed=True)


def _line(form: tuple[str, str, str], cells: list[str]) -> str:
    return form[0] + form[1].join(cells) + form[2]
