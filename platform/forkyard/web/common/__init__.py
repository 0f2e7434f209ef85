"""What the REST views, the sockets and MCP share: base classes, callers, errors and schemas."""
