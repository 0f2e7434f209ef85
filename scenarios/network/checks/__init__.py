"""The proof page, questions, benchmarks and load tests."""
