"""WebSockets. Each reads its state from the graph. A notification only says when to read it."""
