"""Prints docs/settings.md, from the settings' own defaults and help lines."""

from forkyard.settings.config import PREFIX, Config

HEADING = """\
# Settings

Each is an environment variable. A bad value stops start-up, and is named.
`.venv/bin/python scripts/settings_doc.py > docs/settings.md` writes this page.

| Variable | Default | Meaning |
|---|---|---|"""

FOLDERS = {"home": "~/.local/share/forkyard", "cache": "~/.cache/forkyard"}


def default_of(name: str) -> str:
    value = FOLDERS.get(name, Config.model_fields[name].default)
    shown = ",".join(value) if isinstance(value, tuple) else str(value)
    return shown and f"`{shown}`"


if __name__ == "__main__":
    print(HEADING)
    for name, field in Config.model_fields.items():
        print(f"| `{PREFIX}{name.upper()}` | {default_of(name)} | {field.description} |")
