"""What `eval`, `bench`, load tests and the proof page use."""
