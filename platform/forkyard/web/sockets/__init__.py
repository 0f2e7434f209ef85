"""WebSockets. The graph is the truth; the channel layer only says when to look."""
