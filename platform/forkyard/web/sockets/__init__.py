"""WebSockets. Each reads its state from the graph. The channel layer only says when to read it."""
