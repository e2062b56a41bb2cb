"""The public names of a release's modules, with the arguments that its functions take."""

import ast
from pathlib import Path

PACKAGES = ("memoryportal", "notes", "topics", "conflicts")
ROOT = Path(__file__).parents[2]


def public_names(root=ROOT):
    modules = {}
    for path in sorted(path for package in PACKAGES for path in (root / package).rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if not {"migrations", "training", "__main__"} & set(parts):
            tree = ast.parse(path.read_text(encoding="utf-8"))
            modules[".".join(parts).removesuffix(".__init__")] = dict(_names(tree))
    return modules


def _names(node, prefix=""):
    for child in node.body:
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            # Django takes a model's Meta off its class.
            if child.name == "Meta" or (child.name[0] == "_" and child.name != "__init__"):
                continue
            if isinstance(child, ast.ClassDef):
                yield prefix + child.name, ""
                yield from _names(child, f"{prefix}{child.name}.")
            else:
                arguments = [*child.args.args, *child.args.kwonlyargs]
                named = (each.arg for each in arguments if each.arg not in ("self", "cls"))
                yield prefix + child.name, " ".join(named)
        elif isinstance(child, ast.Assign | ast.AnnAssign) and not prefix:
            if child.value and ast.unparse(child.value).startswith("TypeVar("):
                continue
            targets = child.targets if isinstance(child, ast.Assign) else [child.target]
            names = (n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
            yield from ((name, "") for name in names if not name.startswith("_"))
