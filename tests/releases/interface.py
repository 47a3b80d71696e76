"""Lists every public name of a release. Run it from that release's checkout, and keep the output beside its database.

python PATH/TO/interface.py > interface.txt
"""

import ast
import importlib
import inspect
import os
import sys
from pathlib import Path

import django

APPS = ("league", "tournaments", "points")


def arguments(thing):
    """Such as `a b= *args c= **kwargs`, where `=` marks one that may be left out."""
    words = []
    for parameter in inspect.signature(thing).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        words.append(stars + parameter.name + "=" * (parameter.default is not parameter.empty))
    return " ".join(words)


def defined_in(path):
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            for each in target.elts if isinstance(target, ast.Tuple) else [target]:
                if isinstance(each, ast.Name):
                    yield each.id, node


def line(name, thing):
    try:
        return f"{name}({arguments(thing)})" if callable(thing) else name
    except ValueError:  # A class that only inherits from a built-in one.
        return name


def lines(path):
    module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    yield f"{module.__name__}:"
    yield from (f"{module.__name__}:{name}" for name in vars(module).get("__all__", ()))
    for name, node in defined_in(path):
        if name.startswith("_"):
            continue
        thing, full = getattr(module, name), f"{module.__name__}:{name}"
        yield line(full, thing) if isinstance(node, ast.FunctionDef | ast.ClassDef) else full
        for method in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(method, ast.FunctionDef) and not method.name.startswith("_"):
                yield line(f"{full}.{method.name}", getattr(thing, method.name))
        if isinstance(node, ast.ClassDef) and issubclass(thing, django.db.models.Model):
            yield from (f"{full}.{field.name}" for field in (*thing._meta.fields, *thing._meta.many_to_many))


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    os.environ["DJANGO_SETTINGS_MODULE"] = "league.config.settings"
    django.setup()
    for path in sorted(path for app in APPS for path in Path(app).rglob("*.py")):
        if not {"migrations", "old_names"} & set(path.parts) and not (path.stem[0] == "_" != path.stem[1]):
            print(*lines(path), sep="\n")
