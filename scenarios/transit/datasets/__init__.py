"""The dataset format, the bundled datasets and the builder that makes them."""
