"""Reading and writing external data: files, typed dice, links, saves, backups and markup."""
