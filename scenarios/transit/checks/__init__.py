"""What proofs, `eval`, `bench` and load tests need from this scenario."""
