"""The modules that are shipped as source, because nobody waits for them in the middle of play.

Source is little over half the size of bytecode, and is compiled when it is first imported. Every template goes that way
too. Whatever a first roll needs is bytecode, even if it is listed here.
"""

MODULES = (
    # The lab and the game editor
    "app/screens/components/lab_answers.py",
    "app/screens/games/",
    "app/screens/lab/",
    "chances/longrun.py",
    "formats/drafting/",
    "lab/",
    "words/dicebook.py",
    "words/findings/",
    "words/sheetbook.py",
    # Setting up a campaign
    "app/screens/campaign/discord.py",
    "app/screens/campaign/lists.py",
    "app/screens/campaign/settings.py",
    "app/screens/characters/sheet_form.py",
    "app/screens/live/",
    "app/screens/sharing/imported_characters.py",
    "app/screens/sharing/joining.py",
    "formats/random_tables/",
    "formats/roster/",
    # Looking back, and exporting
    "app/screens/campaign/recap.py",
    "app/screens/campaign/story.py",
    "app/screens/characters/history.py",
    "app/screens/components/pictures.py",
    "app/screens/embeds/builder.py",
    "app/screens/embeds/contents.py",
    "app/screens/log/",
    "app/storage/whole_log.py",
    "formats/markup/",
    "words/recap.py",
    # Backups, and older saves
    "app/screens/settings/",
    "app/services/mending.py",
    "app/services/migration.py",
    "app/services/restore_plan.py",
    "app/services/restoring.py",
    "app/services/resuming.py",
    "app/storage/backups.py",
    "formats/backup.py",
    "formats/gzip_stream.py",
    "formats/json_stream.py",
    "formats/legacy/",
)
IN_THE_LIBRARY = ("_pylong.py", "csv.py", "difflib.py", "jinja2/debug.py")
