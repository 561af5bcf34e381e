"""Reading history and bookmarks from browsers and their exports."""
