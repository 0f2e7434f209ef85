"""Turns a city's GTFS feed and demand files into a dataset."""
