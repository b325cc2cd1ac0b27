"""What the embed builder is building, which its address holds so that a reload keeps it."""

from dataclasses import dataclass
from enum import StrEnum

from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import lab_query
from counterpool.app.screens.components.share import embeddable
from counterpool.app.screens.embeds.card import EmbedMode
from counterpool.app.screens.embeds.contents import AllOpponents, KeptTables, SavedOpponent, Subject
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.links import link_content, plain
from counterpool.formats.links.lab import query_params
from counterpool.formats.markup.wikis import WIKIS
from counterpool.formats.records import Theme
from counterpool.lab.query import Query
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError

SUBJECT, FINDING, OPPONENTS = "embed.of", "embed.lab", "opponents"
ONE_OPPONENT, ONE_TABLE = "embed.foe", "embed.table"


class EmbedShape(StrEnum):
    CHIP = "chip"
    FRAME = "frame"
    TABLE = "table"
    PICTURE = "picture"


@dataclass
class EmbedOptions:
    subject: Subject | None = None  # None is whatever is on the table
    wiki: str = "html"
    shape: EmbedShape = EmbedShape.CHIP
    show: EmbedMode = EmbedMode.ROLLER
    theme: Theme = Theme.AUTO
    lock: bool = False


def enter(ui: Ui, library: Library, current: CurrentTable, params: plain.Params) -> None:
    options = ui.memory(EmbedOptions)
    options.subject = _read_subject(library, current, params)
    options.wiki = checks.choice(params.get("embed.wiki", options.wiki), "wiki", WIKIS)
    options.shape = EmbedShape(checks.choice(params.get("embed.as", options.shape), "form", EmbedShape))
    options.show = EmbedMode(checks.choice(params.get("embed.show", options.show), "kind of embed", EmbedMode))
    options.theme = Theme(checks.choice(params.get("embed.theme", options.theme), "theme", Theme))
    options.lock = params.get("embed.lock", str(int(options.lock))) == "1"


def address(ui: Ui) -> dict[str, object]:
    options = ui.memory(EmbedOptions)
    return _write_subject(options.subject) | {
        "embed.wiki": options.wiki,
        "embed.as": options.shape,
        "embed.show": options.show,
        "embed.theme": options.theme,
        "embed.lock": int(options.lock),
    }


def _write_subject(subject: Subject | None) -> dict[str, object]:
    match subject:
        case None:
            return {}
        case AllOpponents():
            return {SUBJECT: OPPONENTS}
        case SavedOpponent(opponent_id):
            return {ONE_OPPONENT: opponent_id}
        case KeptTables(table_id):
            return {ONE_TABLE: table_id}
        case Query():
            return {FINDING: plain.join(query_params(subject))}
    return {SUBJECT: link_content.token(subject)}


def _read_subject(library: Library, current: CurrentTable, params: plain.Params) -> Subject | None:
    if FINDING in params:
        return lab_query.query_in(library, current, plain.split(params[FINDING]))
    if ONE_OPPONENT in params:
        return SavedOpponent(params[ONE_OPPONENT])
    if ONE_TABLE in params:
        return KeptTables(params[ONE_TABLE])
    if SUBJECT not in params:
        return None
    if params[SUBJECT] == OPPONENTS:
        return AllOpponents()
    content = link_content.open_link(params[SUBJECT])
    if (subject := embeddable(content)) is None:
        raise CounterpoolError("That cannot be embedded.")
    return subject
