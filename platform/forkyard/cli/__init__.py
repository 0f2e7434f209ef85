"""The command line: `./run COMMAND` in a checkout, `forkyard COMMAND` when installed."""
