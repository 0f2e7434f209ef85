"""The measurements behind `bench`, each beside a baseline from the same run."""
