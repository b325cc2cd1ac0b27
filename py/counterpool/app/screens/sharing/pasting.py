"""The paste box, which takes replies and sheets out of a chat."""

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Task
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components.share import PASTE_JOB
from counterpool.app.services.undo import UndoService
from counterpool.app.storage.library import Library
from counterpool.app.sync.replies import Imported, ImportReport, ReplyImporter
from counterpool.chances.work import Progress
from counterpool.formats.links import link_content
from counterpool.formats.links.link_content import LinkContent, SharedCharacter
from counterpool.formats.links.replies import Reply
from counterpool.play.facts.fact import Check, Checked, Marked
from counterpool.play.table.roll import Roll
from counterpool.validation.errors import CounterpoolError, NewerVersionError, series
from counterpool.words.numbers import count

MAX_LINKS = 1000
NO_LINK = "There is no result link in that text. Each player rolls, taps Send result, and posts it."
WHAT_BECAME = {
    Imported.ADDED: "added",
    Imported.JOINED: "with a character for the party",
    Imported.COMPLETED: "with the rest of a character’s sheet",
    Imported.KNOWN: "here already",
    Imported.TO_COMPARE: "with another version of a sheet (open that link to compare them)",
    Imported.DELETED: "with a character who was deleted here (open that link to have them back)",
    Imported.DIFFERENT: "with other dice than the same roll has here",
    Imported.ANOTHERS: "for a scene or a request that is not run from this device",
    Imported.OTHER_GAME: "with a character for another game",
    Imported.NEWER: "from a newer version",
    Imported.GARBLED: "cut short or garbled",
}
WELCOME = (Imported.ADDED, Imported.JOINED, Imported.COMPLETED, Imported.KNOWN)


@action
def paste(ui: Ui, library: Library, undo_service: UndoService, importer: ReplyImporter, chat: str) -> None:
    begin(ui, library, undo_service, importer, list(dict.fromkeys(link_content.find_tokens(chat))))


def begin(ui: Ui, library: Library, undo_service: UndoService, importer: ReplyImporter, tokens: list[str]) -> None:
    if not tokens:
        raise CounterpoolError(NO_LINK)
    if len(tokens) > MAX_LINKS:
        raise CounterpoolError(f"That has {len(tokens):,} links, and the limit is {MAX_LINKS:,}. Paste it in parts.")
    if ui.jobs.in_background(PASTE_JOB):
        raise CounterpoolError("The last paste is still being added. Try again in a moment.")
    ui.jobs.begin(PASTE_JOB, _import_all(ui, library, undo_service, importer, tokens))


def _import_all(
    ui: Ui, library: Library, undo_service: UndoService, importer: ReplyImporter, tokens: list[str]
) -> Task[None]:
    """Import the sheets, and then the replies in the order rolled. The game master's own links are passed over."""
    report, before, replies = ImportReport(), dict(library.world.entities), []
    for number, token in enumerate(tokens):
        content = _opened(token, report)
        if isinstance(content, SharedCharacter):
            report.tally[(yield from importer.import_sheet(content, report))] += 1
        elif isinstance(content, Reply | Roll):
            replies.append(content if isinstance(content, Reply) else Reply(content))
        yield Progress(number / len(tokens) / 2)
    replies.sort(key=lambda reply: (reply.roll.id, len(reply.roll.throws), reply.through, len(reply.after)))
    for number, reply in enumerate(replies):
        report.tally[(yield from importer.import_reply(reply, report))] += 1
        yield Progress((1 + number / len(replies)) / 2)
    ui.say(_report_text(library, report))
    undo_service.keep_facts(report.facts, before)


def _opened(token: str, report: ImportReport) -> LinkContent | None:
    try:
        return link_content.open_link(token)
    except CounterpoolError as error:
        report.tally[Imported.NEWER if isinstance(error, NewerVersionError) else Imported.GARBLED] += 1
        return None


def _report_text(library: Library, report: ImportReport) -> str:
    """What came of a paste, in words. It is an error if nothing could be used."""
    tally, payloads = report.tally, [fact.payload for fact in report.facts]
    if not tally:
        raise CounterpoolError(NO_LINK)
    counts = series(f"{tally[each]} {text}" for each, text in WHAT_BECAME.items() if tally[each])
    said = [f"{count(tally.total(), 'link')}: {counts}."]
    if not any(tally[each] for each in WELCOME):
        raise CounterpoolError(said[0])
    if report.joined:
        said.append(f"{series(map(library.name, report.joined))} joined the party.")
    if report.changed:
        said.append(f"Sheets changed: {series(map(library.name, report.changed))}.")
    if report.unusable:
        said.append(f"{count(report.unusable, 'change')} to a sheet could not be used.")
    if held := sum(isinstance(each, Checked) and each.check is not Check.AS_ASKED for each in payloads):
        said.append(f"{count(held, 'roll was', 'rolls were')} not as asked, and will count only if you say so.")
    said += [library.describe_track(mark) for mark in payloads if isinstance(mark, Marked) and mark.fills]
    return " ".join(said)
