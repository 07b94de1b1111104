"""The `dd-hooks` command."""

import sys


def main() -> None:
    # The argument parser is slow to load, and its usage errors exit 2, which would block a tool call.
    if sys.argv[1:2] == ["hook"] and "--help" not in sys.argv:
        from dd_hooks.hook.entry import run

        run(sys.argv[2:])
    else:
        from dd_hooks.cli.main import cli

        cli(prog_name="dd-hooks")


if __name__ == "__main__":
    main()
