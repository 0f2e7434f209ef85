"""An instructor's own assignments: their tasks, the marking of attempts, and the scores."""
