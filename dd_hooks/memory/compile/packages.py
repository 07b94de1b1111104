"""Moving a package's rule into the terms of the whole project."""

from dd_hooks.engine.compile.globs import classify
from dd_hooks.engine.compiled import Glob, Rule
from dd_hooks.engine.globs import comparable


def confine(rule: Rule, package: str) -> None:
    """Its globs get the package's folder in front. What has no glob must ask where the agent is."""
    prefix = comparable(package)

    def inside(globs: list[Glob]) -> list[Glob]:
        return [classify(prefix + glob["text"]) for glob in globs]

    rule["evidence"] = [(package + path, sha256) for path, sha256 in rule["evidence"]]
    for clause in rule["clauses"]:
        clause["package"] = "" if clause["paths"] else prefix
        clause["paths"], clause["not_paths"] = inside(clause["paths"]), inside(clause["not_paths"])
    if check := rule["check"]:
        check["package"] = prefix if check["if_command"] else ""
        for name in ("watched", "touched", "paths", "not_paths", "unless_changed"):
            check[name] = inside(check[name])
