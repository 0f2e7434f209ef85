"""Studies: a sandbox's saved alternatives, their comparison, and what leaves the site."""
