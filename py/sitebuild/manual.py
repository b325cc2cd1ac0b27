"""The manual in `docs/`, as pages of the site."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from sitebuild.files import Files, read_tree
from sitebuild.tools import ROOT

DOCS = ROOT / "docs"
CONTENTS = DOCS / "README.md"
ALSO_FOR_PLAYERS = "notation"  # so it is stored for offline use, as the guides are


class ManualPage(NamedTuple):
    title: str
    body: Markup


def pictures() -> Files:
    return read_tree(DOCS / "guides", "pictures/*.webp")


def pages() -> dict[str, ManualPage]:
    """Each page, by its name on the site."""
    return {name: _rendered(source) for source, name in _names().items()}


def anchor(heading: str) -> str:
    """A heading's id, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _names() -> dict[Path, str]:
    return {path: _name_of(path) for path in sorted(DOCS.rglob("*.md"))}


def _name_of(source: Path) -> str:
    if source == CONTENTS:
        return "guides.html"
    is_a_guide = source.parent.name == "guides" or source.stem == ALSO_FOR_PLAYERS
    return f"{'guide' if is_a_guide else 'reference'}-{source.stem}.html"


def _rendered(source: Path) -> ManualPage:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse(source.read_text(encoding="utf-8"))
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor(following.content))
        elif token.type in ("th_open", "td_open"):
            token.attrs.pop("style", None)  # The site's policy allows no inline style.
        elif token.children:
            token.children = list(_with_links_for_the_site(token.children, source))
    body = parser.renderer.render(tokens, parser.options, {})
    body = re.sub("(?s)<(table|pre)>.*?</\\1>", r'<div class="scroll" tabindex="0">\g<0></div>', body)
    return ManualPage(tokens[1].content, Markup(body))


def _with_links_for_the_site(tokens: list[Token], source: Path) -> Iterator[Token]:
    """Point links at the site's pages. A link to a file that only the repository has becomes plain words."""
    is_kept = True
    for token in tokens:
        if token.type == "link_open":
            target = _on_the_site(str(token.attrGet("href")), source)
            token.attrSet("href", target)
            is_kept = bool(target)
        if is_kept or not token.type.startswith("link_"):
            yield token


def _on_the_site(link: str, source: Path) -> str:
    path, mark, heading = link.partition("#")
    if not path or "://" in path:
        return link
    target = (source.parent / path).resolve()
    name = target.name if target.parent == ROOT / "templates/pages" else _names().get(target)
    return f"{name}{mark}{heading}" if name else ""
