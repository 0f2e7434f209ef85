"""The arguments and answers of tools, and the parameters of logged writes."""
