"""Output for wikis, forums and spreadsheets, escaped so that users' text is never taken for markup."""
