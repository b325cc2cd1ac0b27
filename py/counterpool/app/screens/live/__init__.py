"""The screens of a live table, and hosting one. None of it is loaded for someone who has no membership."""
