"""Proofs: a finished run's figures beside its oracle's, worked out by a worker on request."""
