"""Fixtures that the tests of several layers share."""
