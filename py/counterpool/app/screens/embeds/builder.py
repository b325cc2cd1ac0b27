"""The embed builder: choose the wiki, and get exactly what to paste."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components import pictures
from counterpool.app.screens.components.pictures import PictureFormat
from counterpool.app.screens.components.preferences import THEMES
from counterpool.app.screens.components.share import ShareDialog
from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.app.screens.embeds.card import EmbedMode
from counterpool.app.screens.embeds.contents import (
    AllOpponents,
    EmbedContent,
    KeptTables,
    SavedOpponent,
    Subject,
    content_of,
)
from counterpool.app.screens.embeds.options import EmbedOptions, EmbedShape, address, enter
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.entities import OPPONENT
from counterpool.formats.ids import id_of
from counterpool.formats.links import plain
from counterpool.formats.links.link_content import SharedCharacter
from counterpool.formats.markup.languages import MARKUPS
from counterpool.formats.markup.wikis import WIKIS, Wiki, frame_code, script_code
from counterpool.formats.records import Theme
from counterpool.lab.charts import DataTable, Link
from counterpool.lab.query import Query
from counterpool.play.campaign.shared import Challenge, SharedScene, SharedTable
from counterpool.play.table.setup import Setup
from counterpool.validation import checks

HEIGHT, TALL_HEIGHT = 680, 860


SHAPES = {
    EmbedShape.CHIP: "Chip",
    EmbedShape.FRAME: "Card",
    EmbedShape.TABLE: "Plain table",
    EmbedShape.PICTURE: "Picture",
}
SHOWS = {EmbedMode.ROLLER: "Roller", EmbedMode.ODDS: "Odds card"}
IN_PLACE_OF_A_CHIP = {SavedOpponent: "Stat block", KeptTables: "Table that rolls", SharedTable: "Table that rolls"}
ADVICE = {
    EmbedShape.CHIP: "Paste this into the page. It does not roll where scripts are blocked, as on Fandom or Miraheze.",
    EmbedShape.TABLE: "Paste this into the page’s source.",
    EmbedShape.PICTURE: "Download the picture and upload it to your wiki.",
}


@dataclass(frozen=True)
class BuilderView(View):
    """The embed builder's screen. Choices that do not apply are empty, and only the chosen shape has its preview."""

    template = "screens/embeds/builder.html"
    title: str
    options: EmbedOptions
    wikis: dict[str, str]
    shapes: dict[EmbedShape, str]
    shape: EmbedShape
    takes_frames: bool
    shows: dict[EmbedMode, str]
    themes: dict[Theme, str]
    lock_label: str
    once: str
    items: list[str]
    advice: str
    texts: list[str]
    frame: str
    frame_id: str
    page: str  # our own HTML, in which all of the user's text is escaped
    picture: str
    picture_text: str
    tables: list[ShownTable]


def view(ui: Ui, library: Library, current: CurrentTable) -> BuilderView:
    options = ui.memory(EmbedOptions)
    subject, wiki = options.subject or current.public_setup, WIKIS[options.wiki]
    content = content_of(ui, library, current, subject)
    is_possible = {
        EmbedShape.CHIP: wiki.script and content.for_the_page,
        EmbedShape.FRAME: wiki.frame and content.fragment,
    }
    named = SHAPES | {EmbedShape.CHIP: IN_PLACE_OF_A_CHIP.get(type(subject), SHAPES[EmbedShape.CHIP])}
    shapes = {key: name for key, name in named.items() if is_possible.get(key, True)}
    is_listed = MARKUPS[wiki.markup].listed
    if is_listed:
        shapes[EmbedShape.TABLE] = "List"
    shape = options.shape if options.shape in shapes else next(iter(shapes))
    is_frame, is_setup = shape is EmbedShape.FRAME, isinstance(subject, Setup | SavedOpponent)
    shows_list = shape is EmbedShape.TABLE and is_listed
    fragment = _fragment(content, options, is_setup=is_setup)
    if is_frame:
        height = TALL_HEIGHT if isinstance(subject, Query | SharedCharacter | SharedScene | Challenge) else HEIGHT
        texts = frame_code(wiki, content.title, ui.device.base, fragment, height)
    elif shape is EmbedShape.CHIP and content.for_the_page:
        texts = [content.for_the_page(wiki), script_code(wiki, ui.device.base)]
    else:
        texts = _still_texts(ui, wiki, content, shape)
    return BuilderView(
        title=content.title,
        options=options,
        wikis={key: each.name for key, each in WIKIS.items()},
        shapes=shapes,
        shape=shape,
        takes_frames=bool(wiki.frame),
        shows=SHOWS if is_frame and is_setup else {},
        themes=THEMES if is_frame else {},
        lock_label=_lock_label(subject) if is_frame and options.show is EmbedMode.ROLLER else "",
        once=wiki.once,
        items=[item for grid in content.grids for item in _as_list(grid)] if shows_list else [],
        advice=ADVICE.get(shape, wiki.how),
        texts=texts,
        frame=ui.address(fragment, "embed.html") if is_frame else "",
        frame_id=id_of(fragment),
        page=content.for_the_page(WIKIS["html"]) if shape is EmbedShape.CHIP and content.for_the_page else "",
        picture=content.card() if shape is EmbedShape.PICTURE else "",
        picture_text=" ".join([f"{content.title}.", *content.sentences]),
        tables=[tabulate(grid) for grid in content.grids if grid.rows and shape is EmbedShape.TABLE],
    )


def _lock_label(subject: Subject) -> str:
    if isinstance(subject, Setup):
        return "Lock the opponent" if subject.is_opponent else "Lock the pools"
    return "Lock the opponent" if isinstance(subject, SavedOpponent) else ""


def _as_list(grid: DataTable) -> list[str]:
    plainly = MARKUPS["bbcode-list"]._replace(escape=str, link="{text}")
    return ["; ".join(plainly.labelled(grid, row)) for row in grid.rows]


def _fragment(content: EmbedContent, options: EmbedOptions, *, is_setup: bool) -> str:
    extras: dict[str, object] = {}
    if is_setup and options.show is not EmbedMode.ROLLER:
        extras["ui.show"] = options.show
    if options.theme is not Theme.AUTO:
        extras["ui.theme"] = options.theme
    if is_setup and options.lock:
        extras["ui.lock"] = 1
    return "&".join(filter(None, [content.fragment, plain.join(extras)]))


def _still_texts(ui: Ui, wiki: Wiki, content: EmbedContent, shape: EmbedShape) -> list[str]:
    markup = MARKUPS[wiki.markup]
    links = [markup.cell(Link("Open in Counterpool", ui.address(content.fragment)))] if content.fragment else []
    if shape is EmbedShape.PICTURE:
        return links
    heading = markup.paragraph.format(markup.cell(content.title))
    return ["\n\n".join([heading, *map(markup.table, content.grids), *links])]


@action
def shared(ui: Ui) -> None:
    """Embed what the share dialog is showing."""
    _build(ui, ui.need_dialog(ShareDialog).subject)


@action
def opponent(ui: Ui, library: Library, opponent: str) -> None:
    library.public.opponent(library.entities.need(OPPONENT, opponent))  # A hidden one is refused.
    _build(ui, SavedOpponent(opponent))


@action
def table(ui: Ui, table: str) -> None:
    _build(ui, KeptTables(table))


@action
def opponents(ui: Ui) -> None:
    _build(ui, AllOpponents())


@action
def wiki(ui: Ui, value: str) -> None:
    ui.memory(EmbedOptions).wiki = checks.choice(value, "wiki", WIKIS)


@action
def shape(ui: Ui, value: EmbedShape) -> None:
    ui.memory(EmbedOptions).shape = value


@action
def show(ui: Ui, value: EmbedMode) -> None:
    ui.memory(EmbedOptions).show = value


@action
def theme(ui: Ui, value: Theme) -> None:
    ui.memory(EmbedOptions).theme = value


@action
def lock(ui: Ui, value: bool) -> None:
    ui.memory(EmbedOptions).lock = value


@action
def download(ui: Ui, library: Library, current: CurrentTable, format: PictureFormat) -> None:
    content = content_of(ui, library, current, ui.memory(EmbedOptions).subject or current.public_setup)
    pictures.download(ui.effects, "counterpool-card", format, content.card())


def _build(ui: Ui, subject: Subject | None) -> None:
    ui.memory(EmbedOptions).subject = subject
    ui.go(Route.BUILDER)


SCREEN = Screen(view, enter, address)
