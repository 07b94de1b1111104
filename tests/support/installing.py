"""Installing the package outside the checkout."""

import shutil
import sys
import sysconfig
import venv

from tests.support.sandbox import REPOSITORY


def install(box, tmp_path, source):
    """The new environment borrows this one's libraries, so that no registry is needed."""
    copy, target = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(
        REPOSITORY,
        copy,
        ignore=shutil.ignore_patterns(".*v", ".git", ".gits", "node_modules", "__pycache__", ".*_cache"),
    )
    if source == "wheel":
        box.sh(f"{sys.executable} -m build -wn", copy)
        requirement = next(copy.glob("dist/*.whl"))
    else:
        box.sh("git init -q && git add -A && git commit -qm Source", copy)
        requirement = f"git+{copy.as_uri()}"
    venv.create(target, symlinks=True)
    next(target.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(
        sysconfig.get_path("purelib")
    )
    box.sh(f"{target}/bin/python -m pip install -qI --no-index --no-deps --no-build-isolation {requirement}")
    shutil.rmtree(copy)
    return target
