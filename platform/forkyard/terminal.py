"""Progress and warnings for whoever runs a command. They go to standard error."""

from contextlib import suppress

from rich.console import Console


class _Progress(Console):
    def on_broken_pipe(self) -> None:
        self.quiet = True


_progress = _Progress(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def report(line: str, style: str = "dim") -> None:
    # A closed terminal must not interrupt a shutdown.
    with suppress(OSError):
        _progress.print(line, style=style)


def warn(line: str) -> None:
    report(f"Warning: {line}", "yellow")
