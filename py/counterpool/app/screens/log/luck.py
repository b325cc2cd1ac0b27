"""The screen that answers "Are my dice cursed?", for the rolls that the log's filter lets through."""

from dataclasses import dataclass
from typing import NamedTuple

from counterpool.app.runtime.jobs import Job, Task
from counterpool.app.runtime.rendering import View
from counterpool.app.runtime.ui import Screen, Ui
from counterpool.app.screens.components.drawing import Drawing, draw
from counterpool.app.screens.components.tables import ShownTable, tabulate
from counterpool.app.screens.log.filters import Filter, LogState, SourceFilter, each_roll
from counterpool.app.storage.library import Library
from counterpool.lab.charts import DataTable, Plot, Series
from counterpool.lab.luck import Luck
from counterpool.words.luck import OMENS, how_usual

WHOLE_LOG = "This counts the whole log. To judge your real dice alone, filter the log to “Typed in” first."
FILTERED = "This counts only the rolls that the log’s filter lets through."


class FaceCounts(NamedTuple):
    chart: Drawing
    table: ShownTable
    usual: str


@dataclass(frozen=True)
class LuckView(View):
    template = "screens/log/luck.html"
    job: Job[Luck]
    verdict: str
    why: str
    scope: str
    successes: str
    rolls: int
    expected: str
    usual: str
    dice: list[FaceCounts]


def view(ui: Ui, library: Library) -> LuckView:
    wanted = ui.memory(LogState).filter
    job = ui.jobs.want(("luck", library.version, wanted), lambda: _gather(library, wanted))
    luck = job.value or Luck()
    verdict, why = OMENS[luck.omen()]
    return LuckView(
        job=job,
        verdict=verdict,
        why=why,
        scope=FILTERED if any(wanted) else WHOLE_LOG,
        successes=f"{luck.successes:,}",
        rolls=luck.rolls,
        expected=f"{luck.expected:,.1f}",
        usual=how_usual(luck.successes_chance()),
        dice=[_faces(ui, luck, die) for die, seen in sorted(luck.faces.items()) if seen],
    )


def _gather(library: Library, wanted: Filter) -> Task[Luck]:
    luck = Luck()
    only_real = wanted.dice is SourceFilter.TYPED
    yield from each_roll(library, wanted, lambda _, roll: luck.add(roll, only_real=only_real))
    return luck


def _faces(ui: Ui, luck: Luck, die: int) -> FaceCounts:
    seen, faces = luck.faces[die], range(1, die + 1)
    expected = seen.total() / die
    series = [
        Series("Seen", "blue", [float(seen[face]) for face in faces]),
        Series("Expected", "amber", [expected for _ in faces]),
    ]
    title = f"Faces of {seen.total():,} d{die}s"
    plot = Plot(title, "Face", "Times", list(map(str, faces)), series, numeric=True)
    grid = DataTable(title, ("Face", "Seen", "Expected"), [(face, seen[face], expected) for face in faces])
    return FaceCounts(draw(plot, ui.device.wide), tabulate(grid), how_usual(luck.faces_chance(die)))


SCREEN = Screen(view)
