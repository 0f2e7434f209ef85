"""Runs in which a language model takes part. It picks tools and explains, and never approves."""
