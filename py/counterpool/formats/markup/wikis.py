"""What to paste into each kind of wiki."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

from counterpool.formats.markup.languages import MARKUPS
from counterpool.lab.charts import DataTable, Link
from counterpool.play.random_tables.table import RandomTable
from counterpool.words.documents import Document, Heading


class Wiki(NamedTuple):
    """A kind of wiki. `frame` is the kind of live embed that it takes, if any; `how` says what to do with one."""

    name: str
    markup: str
    frame: str = ""
    how: str = ""
    once: str = ""  # what to do with the text that the whole wiki needs
    script: str = ""  # that text, for a wiki that can run embed.js, whose address fills the braces
    block: str = ""  # a stat block, around its name, its description and its rolls
    code: str = "<code>{}</code>"


_TAG = '<script src="{}" defer></script>'
_LOADER = 'document.head.append(Object.assign(document.createElement("script"), {{ src: "{}" }}));'
_DIV = '<div class="counterpool-foe"><b>{name}</b> {about}<br>{rolls}</div>'
_QUOTE = "> **{name}** {about}\n>\n> {rolls}"


WIKIS = {
    "html": Wiki(
        "Plain HTML",
        "html",
        "script",
        "Paste this into the page. One script line serves any number of links; without it they stay links.",
        "The page needs this line once.",
        _TAG,
        _DIV,
    ),
    "iframe": Wiki(
        "HTML without scripts",
        "html",
        "iframe",
        "Paste this into the page’s HTML. Wiki.js and BookStack must be set to allow frames.",
    ),
    "mediawiki": Wiki(
        "MediaWiki",
        "wikitext",
        "mediawiki",
        "Fandom and Miraheze block the script: there, choose a table or a picture. Elsewhere, paste this into a page.",
        "An interface administrator adds this to MediaWiki:Common.js and, on MediaWiki 1.40 and older, to "
        "MediaWiki:Mobile.js too. Until then the embed stays a link.",
        'mw.loader.load("{}");',
        _DIV,
    ),
    "dokuwiki": Wiki(
        "DokuWiki",
        "dokuwiki",
        "dokuwiki",
        "Paste this into the page. The wiki needs the iframe plugin; without it, choose the table.",
        "An administrator adds this to the file conf/userscript.js.",
        _LOADER,
        "> **{name}** {about}\n> {rolls}",
        "''{}''",
    ),
    "tiddlywiki": Wiki(
        "TiddlyWiki",
        "tiddlywiki",
        "iframe",
        "Paste this into a tiddler.",
        "Put this in a tiddler that is tagged $:/tags/RawMarkup, then save the wiki and reload it.",
        _TAG,
        _DIV,
    ),
    "mkdocs": Wiki(
        "MkDocs",
        "python-markdown",
        "iframe",
        "Paste this into a page, on a line of its own.",
        "Add this to mkdocs.yml.",
        "extra_javascript:\n  - {}",
        _QUOTE,
        "`{}`",
    ),
    "quartz": Wiki(
        "Quartz",
        "markdown",
        "iframe",
        "Paste this into a note, on a line of its own.",
        "Add this inside the head element in quartz/components/Head.tsx.",
        _TAG,
        _QUOTE,
        "`{}`",
    ),
    "obsidian": Wiki(
        "Obsidian",
        "markdown",
        "iframe",
        "Paste this into a note, on a line of its own.",
        "Add this to publish.js. It runs only on Obsidian Publish with your own domain: elsewhere, choose Card.",
        _LOADER,
        _QUOTE,
        "`{}`",
    ),
    "notion": Wiki(
        "Notion or Google Sites",
        "markdown",
        "address",
        "Type /embed in Notion, or choose Insert, Embed in Google Sites, and paste this address.",
    ),
    "markdown": Wiki("Markdown wiki, such as GitHub’s", "markdown"),
    "bbcode": Wiki("Forum (BBCode with tables)", "bbcode"),
    "phpbb": Wiki("phpBB (no tables)", "bbcode-list"),
}


def frame_code(wiki: Wiki, title: str, base: str, fragment: str, height: int) -> list[str]:
    """The text to paste, then any that is needed once for the whole wiki."""
    embed, link = f"{base}embed.html#{fragment}", Link(title, f"{base}#{fragment}")
    match wiki.frame:
        case "script":
            anchor = MARKUPS["html"].cell(link).replace("<a ", '<a class="counterpool" ', 1)
            return [f'{anchor}\n<script src="{html.escape(base)}embed.js" defer></script>']
        case "mediawiki":
            return [
                f'<div class="counterpool">{MARKUPS["wikitext"].cell(link)}</div>',
                script_code(wiki, base),
            ]
        case "dokuwiki":
            # The plugin has no escapes: a title ends at the first closing braces.
            return ["{{url>" + f"{embed} 100%,{height}px noborder|{re.sub('[{}<>]', '', title)}" + "}}"]
        case "iframe":
            size = f'width="100%" height="{height}" style="border:0;max-width:560px"'
            named = f'src="{html.escape(embed)}" title="{html.escape(title)}"'
            return [f'<iframe {named} {size} loading="lazy" allow="clipboard-write"></iframe>']
    return [embed]


def script_code(wiki: Wiki, base: str) -> str:
    return wiki.script.format(f"{base}embed.js")


def chip_code(wiki: Wiki, label: str, address: str) -> str:
    """A link that embed.js makes a chip of. Most wikis cannot give a link a class, so its address marks it."""
    markup, marked = MARKUPS[wiki.markup], f"{address}&ui.chip=1"
    if wiki.markup == "dokuwiki":  # which has no escapes in a link's label
        return markup.link.format(text=label.translate(str.maketrans("[]{}<>", "［］｛｝‹›")), address=marked)
    return markup.cell(Link(label, marked))


def block_code(wiki: Wiki, name: str, about: str, rolls: Sequence[Link], clock: str) -> str:
    """An opponent's stat block, whose `rolls` are chips."""
    markup = MARKUPS[wiki.markup]
    chips = [chip_code(wiki, str(roll.value), str(roll.target)) for roll in rolls]
    parts = [*chips, *([wiki.code.format(f"clock: {clock}")] if clock else [])]
    return wiki.block.format(name=markup.text(name), about=markup.text(about) if about else "", rolls=" ".join(parts))


def table_code(wiki: Wiki, tables: Sequence[RandomTable]) -> str:
    """Random tables under their names. embed.js knows each by its first heading."""
    blocks: Document = []
    for table in tables:
        blocks += [Heading(table.name), DataTable(table.name, (f"dice: {table.dice}", "Result"), table.rows)]
    return MARKUPS[wiki.markup].document(blocks)
