"""The kinds of file that ripgrep's `--type` names."""

from __future__ import annotations

# Each has extensions, and globs where a word has a dot or a star. The other types are taken for any file.
_TYPES = {
    "c": "c h H cats",
    "config": "cfg conf config ini",
    "cpp": "C H h cc hh cpp hpp cxx hxx inl",
    "cs csharp": "cs",
    "css": "css scss",
    "csv": "csv",
    "dart": "dart",
    "docker": "*Dockerfile*",
    "elixir": "ex eex exs heex leex livemd",
    "go": "go",
    "html": "ejs htm html",
    "java": "java jsp jspx properties",
    "js": "js jsx vue cjs mjs",
    "json": "json sarif composer.lock",
    "kotlin": "kt kts",
    "lua": "lua",
    "make": "mak mk *[Mm]akefile*",
    "md markdown": "markdown md mdown mdwn mkd mkdn mdx",
    "php": "php php3 php4 php5 php7 php8 pht phtml",
    "py python": "py pyi",
    "ruby": "gemspec rb rbw rake .irbrc Gemfile* Rakefile* config.ru",
    "rust": "rs",
    "scala": "scala sbt",
    "sh": "sh bash csh ksh tcsh zsh env *shrc .env .bash_* .*login .*logout *profile *zshenv",
    "sql": "sql psql",
    "swift": "swift",
    "tf": "tf tfvars *.tf.json *.tfvars.json *.terraformrc terraform.rc *.tfrc *.terraform.lock.hcl",
    "toml": "toml Cargo.lock",
    "ts typescript": "ts tsx cts mts",
    "txt": "txt",
    "vue": "vue",
    "xml": "dtd rng sch xhtml xjb xml *.xml.dist xsd xsl xslt",
    "yaml": "yaml yml",
}


def type_globs(name: str) -> list[str]:
    """Empty for a type that is not known here."""
    for names, words in _TYPES.items():
        if name in names.split():
            return [f"*.{word}" if word.isalnum() else word for word in words.split()]
    return []
