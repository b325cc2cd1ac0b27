"""The campaign's random tables: pasting one in, rolling on it in private, and showing the result."""

from dataclasses import dataclass, replace

from counterpool.app.discord.queue import PostQueue
from counterpool.app.runtime.actions import action
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.routes import Route
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import share, share_payload, table_rows
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.services.random_tables import RandomTableService
from counterpool.app.storage.library import Library
from counterpool.formats.entities import KEPT_TABLE
from counterpool.formats.random_tables.text import read_tables, write_table
from counterpool.play.random_tables.rolling import TableRoll
from counterpool.validation import checks
from counterpool.validation.errors import CounterpoolError
from counterpool.words.numbers import count


@dataclass(frozen=True)
class PasteView(View):
    template = "components/random_table_form.html"
    id: str  # empty for a new one
    name: str
    text: str


@dataclass(frozen=True)
class PasteDialog:
    id: str

    def view(self, library: Library) -> PasteView:
        kept = library.entities.get(KEPT_TABLE, self.id)
        return PasteView(self.id, kept.table.name, write_table(kept.table)) if kept else PasteView("", "", "")


@dataclass(frozen=True)
class TableView(View):
    template = "components/random_table.html"
    id: str
    card: table_rows.TableCard | None = None
    drawn: str = ""
    bonus: int = 0
    shareable: share_payload.SharePayload | None = None


@dataclass(frozen=True)
class TableDialog:
    id: str
    bonus: int = 0
    made: TableRoll | None = None

    def view(self, ui: Ui, library: Library) -> TableView:
        if (kept := library.entities.get(KEPT_TABLE, self.id)) is None:
            return TableView(self.id)
        made = self.made if self.made and self.made.text == kept.drawn else None
        shareable = share_payload.ready(ui, library, library.campaigns.shared_table(self.id))
        return TableView(self.id, table_rows.card(kept.table, made, self.bonus), kept.drawn, self.bonus, shareable)


@action
def edit(ui: Ui, table: str = "") -> None:
    ui.dialog = PasteDialog(table)


@action
def keep(ui: Ui, table_service: RandomTableService, text: str, name: str = "", dice: str = "") -> None:
    first, *others = read_tables(text, dice.strip())
    tables = [first._replace(name=checks.text(name, "The table’s name") or first.name), *others]
    if not tables[0].name:
        raise CounterpoolError("Give the table a name.")
    tables = [
        table._replace(name=table.name or f"{tables[0].name[:100]} {number}") for number, table in enumerate(tables, 1)
    ]
    ui.dialog = TableDialog(table_service.keep(tables, ui.need_dialog(PasteDialog).id)[0])
    ui.say(f"Kept {count(len(tables), 'table') if others else tables[0].name}.", undo=True)


@action
def look(ui: Ui, table: str) -> None:
    ui.dialog = TableDialog(table)


@action
def roll(ui: Ui, table_service: RandomTableService, table: str) -> None:
    dialog = ui.dialog if isinstance(ui.dialog, TableDialog) and ui.dialog.id == table else TableDialog(table)
    made = table_service.roll(table, dialog.bonus)
    ui.dialog = replace(dialog, made=made)
    ui.effects.announce(made.text)


@action
def bonus(ui: Ui, library: Library, value: str) -> None:
    dialog, number = ui.need_dialog(TableDialog), checks.bonus(value or 0)
    library.entities.need(KEPT_TABLE, dialog.id).table.chances(number)  # It may lead between two rows of a d66.
    ui.dialog = replace(dialog, bonus=number)


@action
def show(
    ui: Ui, library: Library, current: CurrentTable, table_service: RandomTableService, queue: PostQueue, table: str
) -> None:
    scene = library.campaigns.scene(ui.opened) if ui.route is Route.SCENE else None
    line_ids = table_service.show(table, ui.opened if scene and scene.begun else current.table.scene)
    is_posted = queue.add_table_result(current.campaign_id, line_ids)
    ui.dialog = None
    ui.say("Added to the story, and to Discord." if is_posted else "Added to the story.", undo=True)


@action
def send(ui: Ui, library: Library, table: str, handed: str = "") -> None:
    share.offer(ui, library, library.campaigns.shared_table(table), handed)


@action
def delete(ui: Ui, library: Library, table_service: RandomTableService, table: str) -> None:
    name = library.entities.need(KEPT_TABLE, table).table.name
    table_service.delete(table)
    ui.dialog = None
    ui.say(f"Deleted {name}.", undo=True)
