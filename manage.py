#!/usr/bin/env python3
"""Forkyard's command line. `./run` sets up what is missing and then calls this."""

from forkyard.cli.main import main

if __name__ == "__main__":
    main()
