"""The workings of a draft's form, which has a game file's shape but holds values as they were typed."""
