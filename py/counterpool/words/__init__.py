"""The wording of results, rules, findings and labels. Nothing here decides anything."""
