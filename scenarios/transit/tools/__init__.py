"""The tools: what a procedure, a person or a model may ask of a transit sandbox."""
