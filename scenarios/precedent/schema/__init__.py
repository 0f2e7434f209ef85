"""The format of a desk's file, and the constants that the oracle shares."""
