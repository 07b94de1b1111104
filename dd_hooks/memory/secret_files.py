"""The files that hold secrets by convention, whether or not a rule says so."""

from dd_hooks.engine.compile.globs import compile_globs
from dd_hooks.engine.globs import matches_any

SECRET_FILES = compile_globs(
    ["**/.env", "**/.env.*", "**/*.{pem,key,p12}", "**/{credentials,secrets}.{json,yaml,yml,toml}"]
)
_TEMPLATES = compile_globs(["**/.env*.{example,sample,template,dist}*"])


def is_a_secret_file(path: str) -> bool:
    return matches_any(SECRET_FILES, path) and not matches_any(_TEMPLATES, path)
