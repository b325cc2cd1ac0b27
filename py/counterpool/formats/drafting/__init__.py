"""A game being edited. Its form has a game file's shape, but holds values as they were typed."""
