"""Computations that several tools share."""
