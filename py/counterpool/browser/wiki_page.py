"""Starts the Python of a wiki's page."""

import gc

from counterpool.wiki.page import Page


def start() -> Page:
    page = Page(has_games=False)
    gc.freeze()
    gc.enable()
    return page
