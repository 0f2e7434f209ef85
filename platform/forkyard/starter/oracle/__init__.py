"""Works out a run's figures again, with none of the tools' code."""
