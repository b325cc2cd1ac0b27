"""Passing a finding on: as a link, a table or a picture."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from counterpool.app.runtime.actions import action
from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Ui
from counterpool.app.screens.components import lab_query, pictures, posts
from counterpool.app.screens.components.pictures import PictureFormat
from counterpool.app.screens.components.share import ShareDialog, follow_up
from counterpool.app.screens.components.share_payload import SharePayload
from counterpool.app.services.current_table import CurrentTable
from counterpool.app.storage.library import Library
from counterpool.formats.links import chat, plain
from counterpool.formats.links.disclosure import rules_held
from counterpool.formats.links.lab import query_params
from counterpool.formats.markup.spreadsheet import to_csv
from counterpool.lab.charts import DataTable, Link
from counterpool.lab.query import Query, Question
from counterpool.play.table.rules import Rules
from counterpool.validation.errors import CounterpoolError
from counterpool.words.documents import Document, Heading, Items, Paragraph
from counterpool.words.findings.answers import Answer
from counterpool.words.findings.questions import TOPICS, work_on
from counterpool.words.setups import setup_line


@dataclass(frozen=True)
class PostView(View):
    template = "screens/lab/post.html"
    job: Job[Any]
    post: posts.Post | None


class PostDialog:
    def view(self, ui: Ui, library: Library, current: CurrentTable) -> PostView:
        query = lab_query.with_party(ui, library, current)
        job = lab_query.job_for(ui, query)
        if not job.done or job.value is None or job.error:
            return PostView(job, None)
        answer = TOPICS[query.question].to_answer(job.value)
        return PostView(job, posts.post(ui, _as_post(ui, library, current, query, answer)))


def _as_post(ui: Ui, library: Library, current: CurrentTable, query: Query, answer: Answer) -> Document:
    """The answer as a forum post. Only the last link is kept, as one in every cell would make it too long."""
    document: Document = [Heading(f"{query.game.name}: {TOPICS[query.question].title}")]
    document.append(Paragraph(" ".join(_sentences(answer))))
    if answer.notes:
        document.append(Items([note.text for note in answer.notes]))
    for grid in answer.grids:
        document += [Paragraph(grid.title), grid.without_links()]
    fragment = plain.join(query_params(lab_query.current_query(ui, library, current)))
    return [*document, Link("Open in Counterpool", ui.address(fragment))]


@action
def post(ui: Ui) -> None:
    ui.dialog = PostDialog()


@action
def share(ui: Ui, library: Library, current: CurrentTable, handed: str = "") -> None:
    follow_up(ui, _share_dialog(ui, library, current), handed)


def ready(ui: Ui, library: Library, current: CurrentTable) -> SharePayload | None:
    try:
        dialog = _share_dialog(ui, library, current)
    except CounterpoolError:
        return None
    return SharePayload(ui.address(dialog.fragment), chat.escape_for_chat(dialog.line))


def _share_dialog(ui: Ui, library: Library, current: CurrentTable) -> ShareDialog:
    query = lab_query.current_query(ui, library, current)
    topic, job = TOPICS[query.question], lab_query.job_for(ui, lab_query.with_party(ui, library, current))
    is_answered = job.done and job.value is not None and not job.error
    line = f"{topic.title}: {setup_line(query.setup)}."
    if is_answered:
        answer = topic.to_answer(job.value)
        line = " ".join(_sentences(answer))
    fragment = plain.join(query_params(query))
    contents = [f"The question, {topic.title}, and its options"]
    for setup in query.setups.values():
        contents.append(setup_line(setup))
        if not setup.is_notation:
            contents += rules_held(Rules(setup.rules.game))
    if query.question is Question.HEAT:
        return ShareDialog("heat map", line, fragment, query, contents)
    return ShareDialog("finding", line, fragment, None, contents)


@action
def csv(ui: Ui, library: Library, current: CurrentTable) -> None:
    def write(query: Query, answer: Answer) -> None:
        ui.effects.download(f"counterpool-{query.question}.csv", "text/csv", to_csv(_with_dice(answer)))

    _export(ui, library, current, "csv", write)


@action
def picture(ui: Ui, library: Library, current: CurrentTable, format: PictureFormat) -> None:
    def write(query: Query, answer: Answer) -> None:
        sentences = [*_sentences(answer), *(note.text for note in answer.notes)]
        uncharted = [grid for grid in answer.grids if grid.dice_of_rows]
        card = pictures.card(f"{query.game.name}: {TOPICS[query.question].title}", sentences, answer.charts, uncharted)
        pictures.download(ui.effects, f"counterpool-{query.question}", format, card)

    _export(ui, library, current, format, write)


def _sentences(answer: Answer) -> list[str]:
    return [f"{answer.dice}.", answer.finding] if answer.dice else [answer.finding]


def _with_dice(answer: Answer) -> list[DataTable]:
    """The answer's tables, with the dice in a last column, which leaves the others where programs expect them."""
    if not answer.dice:
        return list(answer.grids)
    tables = []
    for grid in answer.grids:
        rows = [(*row, dice) for row, dice in zip(grid.rows, grid.dice_of_rows or repeat(answer.dice), strict=False)]
        tables.append(DataTable(grid.title, (*grid.head, "Dice"), rows))
    return tables


def _export(ui: Ui, library: Library, current: CurrentTable, kind: str, write: Callable[[Query, Answer], None]) -> None:
    """Export the whole answer, even if the screen has only part of it yet."""
    query = lab_query.with_party(ui, library, current)
    topic, job = TOPICS[query.question], lab_query.job_for(ui, query)

    def task() -> Task[None]:
        is_answered = job.done and job.value is not None and not job.error
        finding = job.value if is_answered else (yield from work_on(query))
        write(query, topic.to_answer(finding))

    ui.jobs.begin(f"lab export {kind}", task(), can_wait=True)
