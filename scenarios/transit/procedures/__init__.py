"""The procedures: scripts that call the tools in order."""
