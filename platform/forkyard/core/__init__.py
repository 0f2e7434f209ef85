"""What every feature is given: the process's services, the scenarios, and the caller."""
