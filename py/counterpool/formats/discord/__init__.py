"""Discord: a webhook's address, the text of posts, its answers, and what is stored about them."""
