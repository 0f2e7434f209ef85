"""Work that nobody asked for: start-up, migrations, the pool, hibernation and the reaper."""
