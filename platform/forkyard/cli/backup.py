"""`backup` and `restore`: both databases, the bundles and the secret key, in one file."""

from pathlib import Path

import click

from forkyard.backups import archive
from forkyard.backups.manifest import read_manifest
from forkyard.cli.output import json_option, print_json
from forkyard.cli.runtime import layout_options, running
from forkyard.engines.home import Home
from forkyard.engines.home_locks import serve_lock
from forkyard.errors import BadInput, Conflict
from forkyard.settings.config import load_config
from forkyard.storage.store import Store
from forkyard.terminal import report, warn
from forkyard.upkeep import graph_snapshot


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@json_option
def backup(file: Path, force: bool, as_json: bool) -> None:
    """Write all of this site's data to FILE. The site may go on serving."""
    file = file.absolute()
    if not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent}.")
    if file.exists() and not force:
        raise Conflict(f"{file} exists. Choose another name, or add --force.")
    with running(workers=False, prepared=False) as config:
        store = Store.connect(config)
        if not store.registry.exists():
            raise BadInput(f"{config.home} holds no data to back up. Check FORKYARD_HOME.")
        graph_snapshot.refuse_half_restored(store)
        report("Writing the backup")
        manifest = archive.write(store, file)
    size = file.stat().st_size
    if as_json:
        print_json({"file": str(file), "bytes": size, **manifest.counts})
    else:
        click.echo(f"Wrote {file}: {_describe_counts(manifest.counts)}, {size / 1e6:,.1f} MB.")
    report("It holds the secret key and people's details. Keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@layout_options
@json_option
def restore(file: Path, as_json: bool) -> None:
    """Load a backup into an empty home, or into outside servers that hold none of its data."""
    manifest, wanted = read_manifest(file), load_config()
    if manifest.namespace != wanted.namespace:
        raise BadInput(f"Set FORKYARD_NAMESPACE to the backup's, which is {manifest.namespace}.")
    home = Home(wanted.home)
    with serve_lock(home), running(workers=False, prepared=False) as config:
        report(f"Restoring the backup of {manifest.made_at:%Y-%m-%d %H:%M} UTC")
        sandboxes = archive.load(Store.connect(config), file, manifest)
    if wanted.secret_key not in ("", manifest.secret_key):
        warn("FORKYARD_SECRET_KEY is not the backup's. Unset it, or no token or link will work.")
    counts = {"sandboxes": sandboxes, **manifest.counts}
    if as_json:
        print_json({"home": str(home.path), **counts})
    else:
        click.echo(f"Restored {_describe_counts(counts)} into {home.path}.")


def _describe_counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
