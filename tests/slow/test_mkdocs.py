"""Notes as Obsidian's Dice Roller users write them, published with Material for MkDocs."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from sitebuild.files import read_tree, write_tree
from support.chromium import says
from support.host import Host
from support.wikis import builders_code, check_everything_rolls, chip_named, rolled

pytestmark = pytest.mark.slow
SETTINGS = """site_name: Campaign
site_url: {address}
plugins: []
theme:
  name: material
  font: false
  features: [navigation.instant]
markdown_extensions:
  - toc:
      permalink: true
"""
WEATHER = """# Weather

Today: `dice: [[Weather^sky]]`, for `dice: 1d4|nodice` hours.

| `dice: 1d4` | Sky |
| --- | --- |
| 1-2 | Fog, and [[Weather#Wind]] |
| 3-4 | Fog, and [wind](#wind) |

^sky

## Wind

- a gale
- a gale
"""


def test_notes_roll_and_go_on_rolling_after_an_instant_navigation(visit, tmp_path):
    code, script = builders_code(visit.host.url, "mkdocs")
    with Host({}, name="localhost") as site:
        notes = {
            "mkdocs.yml": SETTINGS.format(address=site.url) + script,
            "docs/index.md": f"`dice: 2d6+3` [Look up](weather.md) {code}",
            "docs/weather.md": WEATHER,
        }
        write_tree(tmp_path, {name: text.encode() for name, text in notes.items()})
        subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=tmp_path, check=True)
        built = read_tree(tmp_path / "site", "**/*")
        site.files = built | {"weather/": built["weather/index.html"]}
        visit.origins.append(site.origin)
        page = visit.context().new_page()
        page.goto(site.url)
        check_everything_rolls(page)

        page.get_by_role("link", name="Look up").click()
        rolled(chip_named(page, "sky"))
        says(page, "Fog, and a gale", ".counterpool-chip >> nth=0")
        expect(page.locator("[data-counterpool-rolled]")).to_have_count(2)
        says(page, "Rolls (5)", "counterpool-layer summary")
