"""What each known program does with its arguments. A program that is not here may change any file."""

from __future__ import annotations

_PROSE_FOR_ANY_PROGRAM = ("--title", "--description", "--body", "--message")


class Program:
    """A role from `roles.py` or `dispatch.py`, and lists of flags.

    `valued` flags take a value of no interest, and `pairs` take two. The value of a `prose` flag never runs.
    That of a `script` flag is the pattern, script or code, and `script_file` names a file holding it.
    `in_place` turns reading into editing, `output` names a file written, and `chdir` the folder to work in.
    `skip` counts the operands before the command that a wrapper runs. The value of a `runs` flag is a command
    that git runs beside its own work. A `sometimes_bare` flag takes a value only in some subcommands.
    """

    def __init__(
        self,
        role: str,
        valued: str = "",
        *,
        pairs: str = "",
        prose: str = "",
        script: str = "",
        script_file: str = "",
        in_place: str = "",
        output: str = "",
        chdir: str = "",
        runs: str = "",
        sometimes_bare: tuple[str, ...] = (),
        skip: int = 0,
        remote: bool = False,
    ) -> None:
        self.role, self.skip, self.remote = role, skip, remote
        self.sometimes_bare = sometimes_bare
        self._flags = (valued, pairs, prose, script, script_file, in_place, output, chdir, runs)

    def ready(self) -> Program:
        """With its lists of flags, which are made only for the few programs that a line names."""
        valued, pairs, prose, script, script_file, in_place, output, chdir, runs = map(str.split, self._flags)
        self.pairs, self.prose, self.script = pairs, [*prose, *_PROSE_FOR_ANY_PROGRAM], script
        self.script_file, self.in_place, self.output, self.chdir = script_file, in_place, output, chdir
        self.runs = runs
        self.valued = {*valued, *self.prose, *script, *script_file, *output, *chdir, *runs}
        return self


_CONTEXT = "-A -B -C --context --after-context --before-context"
_GREP = f"""{_CONTEXT} -m -d -D --include --exclude --exclude-dir --max-count --directories --binary-files
    --exclude-from --label"""
_RG = f"""{_CONTEXT} -m -d -g -t -T -j -M -E -r --glob --iglob --type --type-not --type-add
    --max-depth --maxdepth --sort --sortr --color --colors --max-count --max-columns --max-filesize
    --ignore-file --replace --threads --encoding --engine --pre --pre-glob --context-separator"""
_AG = f"{_CONTEXT} -m -g -G -p --ignore --ignore-dir --depth --max-count --file-search-regex"
_ACK = f"{_CONTEXT} -m -g -t -T --type --ignore-dir --ignore-directory --ignore-file --max-count"
_PATTERN = "-e --regexp"
_CONTAINER = (
    "-e -u -w -v -p --env --user --workdir --volume --name --network --entrypoint --env-file --platform"
)
_COMPOSE = "-f -p --file --profile --context --env-file --project-name --project-directory"
_UV = "-p -w --python --with --from --extra --group --package --project --env-file --index"
_MESSAGE = "-m --message"
_FORGE_TEXT = (
    "-t -b -n -c -m -d -f -F -q -S --title --body --notes --comment --message --description --subject"
)
_HISTORY_FILTERS = """--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter
    --commit-filter --tag-name-filter"""
_SQL = "-h -p -U -u -d -P --host --port --username --user --dbname"
_GNU_TOOLS = """sed grep egrep fgrep find xargs make patch time cat tac head tail nl cut sort uniq fold
    paste join comm od base64 wc md5sum sha1sum sha256sum ls echo printf tee cp ln install mv rm unlink touch
    truncate dd tr stat du df basename dirname realpath readlink mkdir rmdir chmod mktemp date seq sleep pwd
    env timeout nice nohup stdbuf"""
_IN_A_TERMINAL = Program("in_terminal", "-s -t -n -x -y -e", chdir="-c")

# Names are separated by commas. A name with a space is a subcommand.
_TABLE = {
    # Viewers
    "cat, type": Program("cat"),
    "tac, rev, less, more, zcat, gzcat, comm, strings": Program("view"),
    "wc, cmp, md5sum, sha1sum, sha256sum, sha512sum, cksum": Program("measure"),
    "shasum, md5, sha1, sha256, sha512": Program("measure", "-a -s"),
    "head, tail": Program("view", "-n -c -s -b --lines --bytes --pid"),
    "nl": Program("view", "-b -d -f -h -i -l -n -s -v -w"),
    "bat, batcat": Program("view", "-l -r -H --language --line-range --style --theme"),
    "cut": Program("view", "-b -c -d -f --delimiter --fields"),
    "sort": Program("view", "-k -t -S -T --key", output="-o --output"),
    "uniq, fold, fmt, expand, paste, join": Program("view", "-f -w -d -t -j -1 -2"),
    "column": Program("view", "-s -c -o -N"),
    "od, xxd, hexdump": Program("view", "-A -t -N -j -l -s -n -g -a"),
    "base64": Program("view", "-w -b", output="-o --output"),
    "diff": Program("view", "-U -C -x -I -W -L --exclude --label"),
    "sed": Program(
        "script", "-l", script="-e --expression", script_file="-f --file", in_place="-i -I --in-place"
    ),
    "awk, gawk, mawk, nawk": Program(
        "script", "-F -v", script="-e --source", script_file="-f --file", in_place="-i"
    ),
    "jq": Program(
        "script", "--indent", pairs="--arg --argjson --slurpfile --rawfile", script_file="-f --from-file"
    ),
    "yq, yq e, yq eval": Program("script", "-o -p -I", in_place="-i --inplace"),
    "git show, git diff, git blame, git cat-file": Program(
        "git_view", "-L -n", prose="-S -G", output="--output"
    ),
    "git log": Program("git_log", "-n -L --since --until --author", prose="-S -G --grep"),
    # Searchers
    "grep, egrep, fgrep, zgrep": Program("grep", _GREP, script=_PATTERN, script_file="-f --file"),
    "rg": Program("ripgrep", _RG, script=_PATTERN, script_file="-f --file"),
    "ag": Program("ripgrep", _AG),
    "ack": Program("ripgrep", _ACK, script="--match"),
    "git grep": Program("git_grep", f"{_GREP} --max-depth", script=_PATTERN, script_file="-f"),
    "fd, fdfind": Program("fd", "-e -t -d -E -S --extension --type --max-depth --exclude"),
    "find": Program("find"),
    "ls, dir, eza, exa": Program("list", "-I -w --ignore"),
    "git ls-files": Program("git_list", "-x -X --exclude"),
    "tree": Program("list", "-L -I -P --filelimit", output="-o"),
    # Writers
    "echo": Program("echo"),
    "printf": Program("printf"),
    "tee": Program("tee"),
    "cp, ln": Program("copy", "-t -S --target-directory"),
    "install": Program("copy", "-t -m -o -g -S -B -f --target-directory"),
    "rsync": Program("copy", "-e -f --exclude --include --exclude-from --filter"),
    "ditto": Program("copy", "--arch --bom --zlibCompressionLevel"),
    "mv, git mv": Program("move", "-t -S --target-directory"),
    "rm, unlink, git rm, trash, trash-put, gio trash, srm": Program("remove"),
    "touch": Program("touch", "-d -r -t -A"),
    "truncate": Program("truncate", "-s -r"),
    "dd": Program("dd"),
    "curl": Program(
        "quiet", "-X -H -d -u -w -m -A -F --data --header --request --max-time", output="-o --output"
    ),
    "wget": Program("other", output="-O --output-document"),
    "git commit": Program("commit", "-F -C -c --author --date", prose=f"{_MESSAGE} --trailer"),
    # Git commands that replace files with other people's work
    "git rebase": Program("bring", "-X", prose=_MESSAGE, runs="-x --exec"),
    "git pull, git merge, git cherry-pick, git revert": Program("bring", "-X", prose=_MESSAGE),
    "git checkout, git switch, git reset, git stash, git bisect, gh pr checkout": Program(
        "bring", prose=_MESSAGE
    ),
    "git restore": Program("bring", script="-s --source"),
    "git submodule, git worktree, git clone, git clean, git am, git sparse-checkout": Program("bring"),
    # Programs that leave files alone
    "git status, git add, git branch, git fetch, git push, git remote, git rev-parse": Program("quiet"),
    "git rev-list, git config, git describe, git ls-tree, git ls-remote, git merge-base": Program("quiet"),
    "git reflog, git shortlog, git show-ref, git check-ignore, git for-each-ref, git init": Program("quiet"),
    "git stash list, git stash show, git diff-tree, git symbolic-ref, git range-diff": Program("quiet"),
    "git tag, git notes": Program("quiet", prose=_MESSAGE),
    "gh, glab": Program(
        "quiet",
        "-R --repo",
        prose=f"{_FORGE_TEXT} --search --jq --field --raw-field",
        sometimes_bare=("-c", "-d", "-f", "-m", "-q", "--comment"),
    ),
    "hg, svn, jj": Program("commit", prose=_MESSAGE),
    "true, false, :, test, [, pwd, sleep, date, exit, return, break, continue, set, shift, wait": Program(
        "quiet"
    ),
    "whoami, id, uname, hostname, printenv, nproc, ps, kill, pkill, lsof, free, uptime, seq": Program(
        "quiet"
    ),
    "stat, file, du, df, basename, dirname, realpath, readlink, mkdir, rmdir, chmod, mktemp": Program(
        "quiet"
    ),
    "chflags, xattr, mdls, mdfind, otool, sw_vers, sysctl, vm_stat, pbpaste, defaults read": Program("quiet"),
    "pbcopy, xclip, wl-copy, trap, shopt, ulimit, umask, clear, export, local, declare": Program("quiet"),
    "go vet, go list, go env, go version, go doc, npm ls, npm view, pip list, pip show": Program("quiet"),
    "git version, git count-objects, git name-rev, git cherry, git check-attr": Program("quiet"),
    "go mod graph, go mod why, go mod verify, golangci-lint version, docker ps, docker images": Program(
        "quiet"
    ),
    "gofmt, goimports, gofumpt": Program("formatter", "-r -local -lang", output="-cpuprofile"),
    "which, whereis, man, tldr, pgrep, logger": Program("mention"),
    "tr, envsubst": Program("filter"),
    "cd, pushd, popd, chdir": Program("cd"),
    "read, unset": Program("forget"),
    "dd-hooks, dd_hooks": Program("ours"),
    "patch, git apply, apply_patch, applypatch": Program("patch"),
    # Programs with subcommands
    "git": Program("other", "-c --git-dir --work-tree", chdir="-C"),
    "git difftool": Program("other", "-t --tool", runs="-x --extcmd"),
    "git filter-branch": Program("other", "-d --subdirectory-filter --original", runs=_HISTORY_FILTERS),
    "docker, docker compose, docker-compose, podman": Program("other", _COMPOSE),
    "kubectl": Program("other", "-n --namespace --context"),
    "uv": Program("other", "--project", chdir="--directory"),
    "make, go, pnpm": Program("other", "--filter", chdir="-C"),
    # Wrappers
    "sudo, doas": Program("wrap", "-u -g -h -p -C -U --user --group", chdir="-D --chdir"),
    "env": Program("wrap", "-u -P --unset", script="-S --split-string", chdir="-C --chdir"),
    "timeout": Program("wrap", "-s -k --signal --kill-after", skip=1),
    "flock": Program("wrap", "-w -E", script="-c --command", skip=1),
    "rtk, rtk proxy, rtk err, rtk test, rtk summary, devbox run, entr": Program("wrap"),
    "wsl": Program("wrap", "-d -u --distribution --user"),
    "rtk read": Program("view", "-l --level -m --max-lines"),
    "direnv exec": Program("wrap", skip=1),
    "nix develop, nix shell": Program("wrap_after_flag", script="-c --command"),
    "zellij run, watchexec": Program("wrap_after_dashes"),
    "time": Program("wrap", "-f --format", output="-o"),
    "nice, ionice, nohup, setsid, exec, builtin, stdbuf": Program("wrap", "-n -c -o -e -a"),
    "xvfb-run": Program("wrap", "-n -e -f -p -s -w --server-args --server-num"),
    "caffeinate": Program("wrap", "-t -w"),
    "arch": Program("wrap", "-arch"),
    "xcrun": Program("wrap", "-sdk --sdk --toolchain -f --find"),
    "sandbox-exec": Program("wrap", "-f -n -p -D"),
    "command": Program("look_up_or_wrap"),
    "xargs": Program("xargs", "-n -P -L -d -s -a -E -R -S --max-args --max-procs", script="-I -J"),
    "uv run, uvx, uv tool run": Program("wrap", _UV, chdir="--directory"),
    "npx, npm exec": Program("wrap", "-p --package", script="-c --call"),
    "bunx, pnpm exec, pnpm dlx, yarn dlx, yarn exec": Program("wrap", "-p --package"),
    "poetry run, pipenv run, pdm run, hatch run, pipx run, bundle exec, cross-env": Program("wrap", "--spec"),
    "conda run, micromamba run": Program("wrap", "-n -p --name"),
    "mise exec, mise x, dotenv, op run": Program("wrap_after_dashes", script="--command"),
    "kubectl exec": Program("wrap_after_dashes", remote=True),
    "docker exec, docker run, podman exec, podman run": Program("wrap", _CONTAINER, skip=1, remote=True),
    "docker compose exec, docker compose run": Program("wrap", _CONTAINER, skip=1, remote=True),
    "docker-compose exec, docker-compose run": Program("wrap", _CONTAINER, skip=1, remote=True),
    # Runners that take a command as one string
    "nix-shell": Program("run_string", "-p -A -I", script="--run --command"),
    "su, runuser, script": Program("run_string", "-s -u", script="-c --command"),
    "vagrant ssh": Program("run_string", script="-c --command", remote=True),
    "nodemon": Program("run_string", "-w -e --watch --ext", script="-x --exec"),
    "concurrently, hyperfine": Program(
        "run_each", "-n -c -w -r --names --warmup --runs", script="--prepare --setup"
    ),
    "parallel": Program("evaluate", "-j --jobs"),
    "cmd": Program("cmd"),
    "tmux": Program("other", "-L -S -f"),
    "tmux new, tmux new-session, tmux new-window, tmux neww, tmux split-window, tmux splitw": _IN_A_TERMINAL,
    "tmux send, tmux send-keys, tmux run, tmux run-shell, tmux respawn-pane": _IN_A_TERMINAL,
    "screen": Program("in_terminal", "-S -p -X -t"),
    # Shells and interpreters
    "sh, bash, zsh, dash, ksh, source, .": Program("shell", "-o -O --rcfile"),
    "eval, watch": Program("evaluate", "-n --interval"),
    "ssh": Program("evaluate", "-i -p -l -o -F -J -L -R", skip=1, remote=True),
    "python, py, pypy": Program("python", "-W -X", script="-c"),
    "node, deno, bun, tsx, ts-node": Program(
        "interpret", "-r --require --import", script="-e -p --eval --print"
    ),
    "perl, ruby": Program("interpret", "-I -M -r", script="-e -E", in_place="-i"),
    "php, lua, rscript, osascript": Program("interpret", script="-r -e -c"),
    "pwsh, powershell": Program("powershell"),
    "psql, mysql, mariadb, mongosh": Program("database", _SQL, script="-c -e --command --execute --eval"),
    "sqlite3, duckdb, redis-cli": Program("database"),
}

PROGRAMS = {name: program for names, program in _TABLE.items() for name in names.split(", ")}
# A name has three words at most.
PARENTS = {name.rsplit(" ", cut)[0] for name in PROGRAMS if " " in name for cut in (1, 2)}
_OTHER = Program("other")


def without_gnu_prefix(name: str) -> str:
    """Homebrew and the BSDs install GNU's `sed` as `gsed`, and so on."""
    if name.startswith("g") and name[1:] in _GNU_TOOLS.split():
        return name[1:]
    return name


def program_named(name: str) -> Program:
    return PROGRAMS.get(name, _OTHER).ready()
