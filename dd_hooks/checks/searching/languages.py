"""The languages that ast-grep has a grammar for, with their extensions."""

LANGUAGES = {
    "bash": "sh bash zsh bats",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx cu",
    "csharp": "cs",
    "css": "css scss",
    "dart": "dart",
    "elixir": "ex exs",
    "go": "go",
    "haskell": "hs",
    "hcl": "hcl tf tfvars",
    "html": "html htm",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "json": "json",
    "kotlin": "kt kts",
    "lua": "lua",
    "nix": "nix",
    "php": "php",
    "python": "py pyi ipynb",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sc sbt",
    "solidity": "sol",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "yaml": "yml yaml",
}


def language_of(path: str) -> str:
    """Empty where there is no grammar."""
    _, dot, extension = path.lower().rpartition(".")
    return next((name for name, known in LANGUAGES.items() if dot and extension in known.split()), "")
