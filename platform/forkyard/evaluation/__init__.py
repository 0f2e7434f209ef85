"""Puts the scenarios' questions to a model, and scores its replies."""
