"""Reading cases, finding their precedents, and advising from those alone."""
