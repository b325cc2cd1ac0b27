"""The embed builder: choose the wiki, and get exactly what to paste."""

from dataclasses import dataclass

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.screens.components import pictures
from counterpool.app.screens.components.pictures import PictureFormat
from counterpool.app.screens.components.preferences import THEMES
from counterpool.app.screens.components.share import ShareDialog
from counterpool.app.screens.components.tables import Tabulated, tabulate
from counterpool.app.screens.embeds.card import Show
from counterpool.app.screens.embeds.contents import AllOpponents, Content, Subject, content_of, opponent_setup
from counterpool.app.screens.embeds.options import Options, Shape, address, enter
from counterpool.app.state import App, Screen
from counterpool.formats.entities import OPPONENT
from counterpool.formats.ids import id_of
from counterpool.formats.links import plain
from counterpool.formats.links.link_content import Challenge, SharedCharacter
from counterpool.formats.markup.languages import MARKUPS
from counterpool.formats.markup.wikis import WIKIS, Wiki, frame_code
from counterpool.formats.records import Theme
from counterpool.lab.charts import DataTable, Link
from counterpool.lab.query import Query
from counterpool.play.campaign.shared import SharedScene
from counterpool.play.table.setup import Setup
from counterpool.validation import checks

HEIGHT, TALL_HEIGHT = 680, 860


SHAPES = {Shape.FRAME: "Live embed", Shape.TABLE: "Table", Shape.PICTURE: "Picture"}
SHOWS = {Show.ROLLER: "Roller", Show.ODDS: "Odds card"}
ADVICE = {
    Shape.TABLE: "Paste this into the page’s source.",
    Shape.PICTURE: "Download the picture and upload it to your wiki.",
}


@dataclass(frozen=True)
class BuilderView(View):
    """Choices that do not apply are empty, and only the chosen shape has its preview."""

    template = "screens/embeds/builder.html"
    title: str
    options: Options
    wikis: dict[str, str]
    shapes: dict[Shape, str]
    shape: Shape
    takes_frames: bool
    shows: dict[Show, str]
    themes: dict[Theme, str]
    lock_label: str
    once: str
    items: list[str]
    advice: str
    texts: list[str]
    frame: str
    frame_id: str
    picture: str
    picture_text: str
    tables: list[Tabulated]


def view(app: App) -> BuilderView:
    options = app.memory(Options)
    subject, wiki = options.subject or app.setup, WIKIS[options.wiki]
    content = content_of(app, subject)
    shapes = {key: name for key, name in SHAPES.items() if key is not Shape.FRAME or (wiki.frame and content.fragment)}
    is_listed = MARKUPS[wiki.markup].listed
    if is_listed:
        shapes[Shape.TABLE] = "List"
    shape = options.shape if options.shape in shapes else Shape.TABLE
    is_frame, is_setup = shape is Shape.FRAME, isinstance(subject, Setup)
    fragment = _fragment(content, options, is_setup=is_setup)
    if is_frame:
        height = TALL_HEIGHT if isinstance(subject, Query | SharedCharacter | SharedScene | Challenge) else HEIGHT
        texts = frame_code(wiki, content.title, app.device.base, fragment, height)
    else:
        texts = _still_texts(app, wiki, content, shape)
    return BuilderView(
        title=content.title,
        options=options,
        wikis={key: each.name for key, each in WIKIS.items()},
        shapes=shapes,
        shape=shape,
        takes_frames=bool(wiki.frame),
        shows=SHOWS if is_frame and is_setup else {},
        themes=THEMES if is_frame else {},
        lock_label=_lock_label(subject) if is_frame and options.show is Show.ROLLER else "",
        once=wiki.once,
        items=[item for grid in content.grids for item in _as_list(grid)] if shape is Shape.TABLE and is_listed else [],
        advice=ADVICE.get(shape, wiki.how),
        texts=texts,
        frame=app.address(fragment, "embed.html") if is_frame else "",
        frame_id=id_of(fragment),
        picture=content.card() if shape is Shape.PICTURE else "",
        picture_text=" ".join([f"{content.title}.", *content.sentences]),
        tables=[tabulate(grid) for grid in content.grids if grid.rows and shape is Shape.TABLE],
    )


def _lock_label(subject: Subject) -> str:
    if not isinstance(subject, Setup):
        return ""
    return "Lock the opponent" if subject.is_opponent else "Lock the pools"


def _as_list(grid: DataTable) -> list[str]:
    plainly = MARKUPS["bbcode-list"]._replace(text=str, link="{text}")
    return ["; ".join(plainly.labelled(grid, row)) for row in grid.rows]


def _fragment(content: Content, options: Options, *, is_setup: bool) -> str:
    extras: dict[str, object] = {}
    if is_setup and options.show is not Show.ROLLER:
        extras["ui.show"] = options.show
    if options.theme is not Theme.AUTO:
        extras["ui.theme"] = options.theme
    if is_setup and options.lock:
        extras["ui.lock"] = 1
    return "&".join(filter(None, [content.fragment, plain.join(extras)]))


def _still_texts(app: App, wiki: Wiki, content: Content, shape: Shape) -> list[str]:
    markup = MARKUPS[wiki.markup]
    links = [markup.cell(Link("Open in Counterpool", app.address(content.fragment)))] if content.fragment else []
    if shape is Shape.PICTURE:
        return links
    heading = markup.paragraph.format(markup.cell(content.title))
    return ["\n\n".join([heading, *map(markup.table, content.grids), *links])]


@action
def shared(app: App) -> None:
    """Embed what the share dialog is showing."""
    _build(app, app.open_dialog(ShareDialog).subject)


@action
def opponent(app: App, opponent: str) -> None:
    _build(app, opponent_setup(app, app.entities.need(OPPONENT, opponent)))


@action
def opponents(app: App) -> None:
    _build(app, AllOpponents())


@action
def wiki(app: App, value: str) -> None:
    app.memory(Options).wiki = checks.choice(value, "wiki", WIKIS)


@action
def shape(app: App, value: Shape) -> None:
    app.memory(Options).shape = value


@action
def show(app: App, value: Show) -> None:
    app.memory(Options).show = value


@action
def theme(app: App, value: Theme) -> None:
    app.memory(Options).theme = value


@action
def lock(app: App, value: bool) -> None:
    app.memory(Options).lock = value


@action
def download(app: App, format: PictureFormat) -> None:
    content = content_of(app, app.memory(Options).subject or app.setup)
    pictures.download(app.effects, "counterpool-card", format, content.card())


def _build(app: App, subject: Subject | None) -> None:
    app.memory(Options).subject = subject
    app.go(Route.BUILDER)


SCREEN = Screen(view, enter, address)
