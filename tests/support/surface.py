"""What the user docs show that programs may rely on, and what counts as breaking it.

To take in additions: python tests/support/surface.py
"""

import inspect
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import click

FOLDER = Path(__file__).parents[1] / "released/surface"
# The platform or a decorator makes these, so their constructors are no part of the promise.
_NEVER_CALLED = {"Reader", "World", "Fork", "Run", "Learner", "Oracle", "Bench", "Done", "lazy"}
_AT_LEAST = "minimum", "exclusiveMinimum", "minLength", "minItems"
_AT_MOST = "maximum", "exclusiveMaximum", "maxLength", "maxItems"


def openapi():
    from forkyard.web.common.wsgi_bridge import django_app

    django_app()
    from drf_spectacular.generators import SchemaGenerator

    return json.loads(json.dumps(SchemaGenerator().get_schema(request=None, public=True)))


def tools():
    """As MCP offers them, which takes in every scenario's tools and procedures."""
    from forkyard.core.catalog import Catalog
    from forkyard.web.common.wsgi_bridge import django_app

    django_app()
    from forkyard.web.mcp.catalogue import mcp_tools

    return {
        name: {
            "takes": each.input_schema,
            "gives": each.output_model().model_json_schema(mode="serialization"),
        }
        for name, each in mcp_tools(Catalog.installed(), None).items()
    }


def commands():
    """With the settings, which are the flags that every command has."""
    from forkyard.cli.main import forkyard
    from forkyard.settings.config import Config

    def walk(command, path):
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        yield (
            path,
            {
                name: {
                    "required": each.required,
                    "is": "flag" if getattr(each, "is_flag", False) else each.type.name,
                    "choices": sorted(map(str, getattr(each.type, "choices", []))),
                }
                for each in command.params
                for name in (
                    [f"#{arguments.index(each)}"]
                    if each in arguments
                    else each.opts + each.secondary_opts
                )
            },
        )
        if isinstance(command, click.Group):
            context = click.Context(command)
            for name in command.list_commands(context):
                yield from walk(command.get_command(context, name), f"{path} {name}")

    unset = {"required": False, "is": "setting", "choices": []}
    return dict(walk(forkyard, "forkyard")) | {
        "settings": dict.fromkeys(Config.model_fields, unset)
    }


def kit():
    """The kit's names that the manual shows, with each callable's parameters."""
    import forkyard.kit

    page = (FOLDER.parents[2] / "docs/writing-a-scenario.md").read_text("utf-8")
    code = " ".join(re.findall(r"```.*?```|`.*?`", page, re.DOTALL))
    shown = set(re.findall(r"\w+", code))

    def parameters(thing):
        try:
            found = inspect.signature(thing).parameters.values()
        except (TypeError, ValueError):
            return {}
        by_place = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
        return {
            each.name: {
                "required": each.default is each.empty and "VAR" not in each.kind.name,
                "is": f"#{place}" if each.kind in by_place else "named",
                "choices": [],
            }
            for place, each in enumerate(found)
        }

    things = {name: getattr(forkyard.kit, name) for name in forkyard.kit.__all__ if name in shown}
    for module, name in re.findall(r"\bkit\.(\w+)\.(\w+)", code):
        things[f"{module}.{name}"] = getattr(import_module(f"forkyard.kit.{module}"), name)
    named = {}
    for name, thing in things.items():
        named[name] = {} if name in _NEVER_CALLED else parameters(thing)
        own = vars(thing).items() if inspect.isclass(thing) else ()
        named |= {f"{name}.{k}": parameters(v) for k, v in own if callable(v) and k in shown}
    return named


def schema_breaks(old, new, roots, sent, where, seen=()):
    """What is `sent` may only be accepted more widely. What is given may only gain fields."""
    if (pair := (old.get("$ref"), new.get("$ref"))) != (None, None):
        if pair in seen:
            return
        seen = (*seen, pair)
    old, new = (_resolved(schema, root) for schema, root in zip((old, new), roots, strict=True))

    def inside(before, after, name):
        return list(schema_breaks(before, after, roots, sent, where + name, seen))

    olds, news = (each.get("anyOf") or each.get("oneOf") or [each] for each in (old, new))
    if olds != [old] or news != [new]:
        for choice in olds if sent else news:
            others = news if sent else olds
            # An empty model would match anything, so one of the same name comes first.
            others = [choice] if choice in others else others
            faults = [inside(choice, o, "") if sent else inside(o, choice, "") for o in others]
            yield from min(faults, key=lambda found: (any("type" in f for f in found), len(found)))
        return
    narrow, wide = (old, new) if sent else (new, old)
    if wide.get("type") not in (None, narrow.get("type")) and (
        narrow.get("type"),
        wide["type"],
    ) != ("integer", "number"):
        yield f"{where}: its type was {old.get('type')}, and is {new.get('type')}"
        return
    if (now := _values(new)) is not None and (sent or _values(old)):
        before = _values(old)
        if before is None or not set(before) <= set(now):
            yield f"{where}: it has fewer values"
    if sent:
        tighter = [k for k in _AT_LEAST if k in new and new[k] > old.get(k, -float("inf"))]
        tighter += [k for k in _AT_MOST if k in new and new[k] < old.get(k, float("inf"))]
        tighter += ["pattern"] * (new.get("pattern") not in (None, old.get("pattern")))
        yield from (f"{where}: its {limit} is tighter" for limit in tighter)
    needed = set(wide.get("required", ())) - set(narrow.get("required", ()))
    yield from (
        f"{where}.{name}: it is {'now needed' if sent else 'no longer always given'}"
        for name in sorted(needed)
    )
    for name, schema in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from inside(schema, new["properties"][name], f".{name}")
        else:
            yield f"{where}.{name}: it is gone"
    for part in ("items", "additionalProperties"):
        if isinstance(old.get(part), dict) and isinstance(new.get(part), dict):
            yield from inside(old[part], new[part], "[]")


def _resolved(schema, root):
    for key in schema.get("$ref", "#").split("/")[1:]:
        schema = root = root[key]
    return schema


def _values(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


def openapi_breaks(old, new):
    def json_of(part):
        content = (part or {}).get("content", {})
        body = content.get("application/json") or content.get("application/geo+json", {})
        return body.get("schema", {})

    def parameters(operation):
        listed = operation.get("parameters", [])
        required = [each["name"] for each in listed if each.get("required")]
        return {
            "properties": {each["name"]: each["schema"] for each in listed},
            "required": required,
        }

    for path, methods in old["paths"].items():
        for method, before in methods.items():
            where, roots = f"{method.upper()} {path}", (old, new)
            if (after := new["paths"].get(path, {}).get(method)) is None:
                yield f"{where}: it is gone"
                continue
            yield from schema_breaks(parameters(before), parameters(after), roots, True, where)
            bodies = (json_of(each.get("requestBody")) for each in (before, after))
            yield from schema_breaks(*bodies, roots, True, where)
            for status, response in before["responses"].items():
                if status not in after["responses"]:
                    yield f"{where}: it no longer gives {status}"
                else:
                    given = json_of(response), json_of(after["responses"][status])
                    yield from schema_breaks(*given, roots, False, f"{where} {status}")


def tools_breaks(old, new):
    for name, before in old.items():
        if name not in new:
            yield f"{name}: it is gone"
            continue
        for side in ("takes", "gives"):
            pair = before[side], new[name][side]
            yield from schema_breaks(*pair, pair, side == "takes", f"{name} {side}")


def flags_breaks(old, new):
    for name, before in old.items():
        if (after := new.get(name)) is None:
            yield f"{name}: it is gone"
            continue
        for flag, was in before.items():
            now = after.get(flag)
            if not now or now["is"] != was["is"] or not set(was["choices"]) <= set(now["choices"]):
                yield f"{name} {flag}: it is gone, or has changed"
        for flag, now in after.items():
            if now["required"] and not before.get(flag, {}).get("required"):
                yield f"{name} {flag}: it is now needed"


PARTS = {
    "openapi": (openapi, openapi_breaks),
    "tools": (tools, tools_breaks),
    "commands": (commands, flags_breaks),
    "kit": (kit, flags_breaks),
}


def stored(name):
    return json.loads((FOLDER / f"{name}.json").read_text("utf-8"))


def bare(value, key=""):
    """Without its prose, so that rewording changes no snapshot."""
    if isinstance(value, dict):
        prose = () if key == "properties" else ("description", "title", "summary", "examples")
        return {
            k: bare(v, k if key != "properties" else "") for k, v in value.items() if k not in prose
        }
    return [bare(each) for each in value] if isinstance(value, list) else value


def present(name):
    found = PARTS[name][0]()
    return bare(found) if name in ("openapi", "tools") else found


def _lines(value, depth):
    """A line for each route, schema or tool, so that a diff shows which has changed."""
    if depth == 0 or not isinstance(value, dict) or not value:
        return json.dumps(value, sort_keys=True, separators=(",", ":"))
    inner = (f"{json.dumps(k)}: {_lines(v, depth - 1)}" for k, v in sorted(value.items()))
    return "{\n" + ",\n".join(inner) + "\n}"


if __name__ == "__main__":
    for part, (_, breaks) in PARTS.items():
        path, now = FOLDER / f"{part}.json", present(part)
        if path.exists() and (faults := list(breaks(stored(part), now))):
            sys.exit("\n".join(["These break programs that work today:", *faults]))
        path.write_text(_lines(now, 3 if part == "openapi" else 2) + "\n", "utf-8")
