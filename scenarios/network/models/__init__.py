"""The arguments and the answers of tools and procedures."""
