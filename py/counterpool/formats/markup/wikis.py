"""What to paste into each kind of wiki."""

import html
import re
from typing import NamedTuple

from counterpool.formats.markup.languages import MARKUPS
from counterpool.lab.charts import Link


class Wiki(NamedTuple):
    """A kind of wiki. `frame` is the kind of live embed that it takes, if any; `how` says what to do with one."""

    name: str
    markup: str
    frame: str = ""
    how: str = ""
    once: str = ""  # what to do with the text that the whole wiki needs


WIKIS = {
    "html": Wiki(
        "Plain HTML",
        "html",
        "script",
        "Paste this into the page. One script line serves any number of links; without it they stay links.",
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
        "Fandom and Miraheze block the script: there, choose Table or Picture. Elsewhere, paste this into the page.",
        "An interface administrator adds this to MediaWiki:Common.js and, on MediaWiki 1.40 and older, to "
        "MediaWiki:Mobile.js too. Until then the embed stays a link.",
    ),
    "dokuwiki": Wiki(
        "DokuWiki",
        "dokuwiki",
        "dokuwiki",
        "Paste this into the page. The wiki needs the iframe plugin; without it, choose the table.",
    ),
    "tiddlywiki": Wiki("TiddlyWiki", "tiddlywiki", "iframe", "Paste this into a tiddler."),
    "obsidian": Wiki("Obsidian", "markdown", "iframe", "Paste this into a note, on a line of its own."),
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
                f'mw.loader.load("{base}embed.js");',
            ]
        case "dokuwiki":
            # The plugin has no escapes: a title ends at the first closing braces.
            return ["{{url>" + f"{embed} 100%,{height}px noborder|{re.sub('[{}<>]', '', title)}" + "}}"]
        case "iframe":
            size = f'width="100%" height="{height}" style="border:0;max-width:560px"'
            named = f'src="{html.escape(embed)}" title="{html.escape(title)}"'
            return [f'<iframe {named} {size} loading="lazy" allow="clipboard-write"></iframe>']
    return [embed]
