"""Installs, starts and supervises the embedded engines and the processes that use them."""
