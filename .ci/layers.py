"""Fails on an import that points up through the layers, in Rust and in the page.

`layers.txt` lists each source tree's layers, lowest first. A file may import from its own layer
and from those before it.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

CI = Path(__file__).resolve().parent
Module = tuple[str, ...]


def read_layers() -> dict[Path, list[list[Module]]]:
    trees: dict[Path, list[list[Module]]] = {}
    layers: list[list[Module]] = []
    for line in (CI / "layers.txt").read_text().splitlines():
        if line.startswith(" "):
            layers.append([tuple(name.split("/")) for name in line.split()])
        elif line and not line.startswith("#"):
            layers = trees.setdefault(CI.parent / line, [])
    return trees


def module_of(file: Path, root: Path) -> Module:
    steps = file.relative_to(root).with_suffix("").parts
    return steps[:-1] if steps[-1] in ("mod", "lib") else steps


def leaves(tree: str) -> Iterator[list[str]]:
    """The paths that a `use` tree such as `a::{b, c::{d, e}}` spells."""
    path: list[str] = []
    depths = [0]
    for token in [*re.findall(r"\w+|[{},]", re.sub(r"\bas \w+", "", tree)), ","]:
        if token == "{":
            depths.append(len(path))
        elif token in "},":
            if len(path) > depths[-1]:
                yield path[:]
            if token == "}":
                depths.pop()
            del path[depths[-1] :]
        else:
            path.append(token)


def rust_imports(file: Path, root: Path) -> Iterator[Module]:
    # Doc comments may link upwards, and unit tests may use the whole crate.
    code = re.split(r"#\[cfg\(test\)\]\nmod \w+ \{|#\[test\]", file.read_text())[0]
    code = re.sub(r"//.*|\bpub\([^)]*\)", "", code)
    # A public re-export only keeps a released path, and nothing in the file uses it.
    code = re.sub(r"(?m)^pub use crate::[^;]*;", "", code)
    own = module_of(file, root)
    for tree in re.findall(r"\b(?:crate|super)::(?:\w+::)*(?:\{[^;]*\}|\w+)", code):
        for path in leaves(tree):
            ups = path.count("super")
            yield (*own[: len(own) - ups], *path[ups:]) if ups else tuple(path[1:])


def page_imports(file: Path, root: Path) -> Iterator[Module]:
    # Types in JSDoc comments are not imported when the page runs.
    code = re.sub(r"/\*.*?\*/", "", file.read_text(), flags=re.DOTALL)
    for target in re.findall(r"""(?:from|import)[ (]+["'](\.[^"']+)""", code):
        yield module_of((file.parent / target).resolve(), root)


def rank(module: Module, layers: list[list[Module]]) -> int:
    """The layer of the longest listed prefix. What is not listed lies above every layer."""
    matches = [
        (len(prefix), number)
        for number, layer in enumerate(layers)
        for prefix in layer
        if module[: len(prefix)] == prefix
    ]
    return max(matches, default=(0, len(layers)))[1]


def faults() -> Iterator[str]:
    for root, layers in read_layers().items():
        for file in sorted([*root.rglob("*.rs"), *root.rglob("*.js")]):
            own, name = module_of(file, root), file.relative_to(CI.parent)
            if own and rank(own, layers) == len(layers):
                yield f"{name}: this is in no layer; add it to .ci/layers.txt"
            imports = rust_imports if file.suffix == ".rs" else page_imports
            for target in imports(file, root):
                if rank(target, layers) > rank(own, layers):
                    yield f"{name}: {'/'.join(target)} is in a higher layer"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
