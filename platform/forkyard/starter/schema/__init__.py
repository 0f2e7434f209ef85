"""The format of a dataset's file. It is all that the oracle shares with the rest."""
