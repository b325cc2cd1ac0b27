"""Reading random tables as people write them: from cells, as a page has them, or from text."""
