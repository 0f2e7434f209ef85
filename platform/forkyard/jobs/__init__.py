"""Long work that is not a run, such as an import or a proof."""
