"""A working agent's tool calls: drawn from transcripts, or generated in the same proportions."""

import json
import random

from tests.benchmarks.stores import prose

CALLS = 250
# The shares are those of 5,322 calls in the Claude Code transcripts of entireio/git-sync, in percent.
_TOOLS = {"Bash": 53, "Edit": 22, "Read": 21, "Grep": 2, "Write": 2}
_COMMANDS = {
    # They only read, and are words and pipes
    "grep -rn 'Sync{n}' {folder} | head -20": 17,
    "sed -n '1,80p' {file}": 10,
    "git status --short && git diff --stat": 10,
    "gh pr view {n} --json title,body": 9,
    # They only read, and need the grammar
    'cd {root}\necho "=== callers ==="; grep -n "Sync{n}" {folder}/*.go || echo none': 9,
    'MODULES=$(go env GOMODCACHE) && grep -rn "func Sync{n}" "$MODULES" 2>/dev/null | head': 6,
    # They may write anywhere
    "go test ./{folder}/... 2>&1 | tail -20": 18,
    "go build ./... 2>&1": 4,
    "golangci-lint run ./... 2>&1 | tail": 4,
    'cd {root}\ngo test ./... 2>&1 | tail -8; echo "exit: $?"': 6,
    "git add -A && git commit -m \"$(cat <<'EOF'\nMend Sync{n}\n\n{prose}\nEOF\n)\"": 6,
    # It names what it writes
    "sed -i 's/Sync{n}/Mirror{n}/' {file}": 1,
}


def drawn_calls(box, transcripts, install):
    """The last events of a seeded sample of the calls that fire a hook, in their order."""
    by_id = {}  # a checkpoint repeats the transcript so far
    for file in sorted(transcripts.rglob("*.jsonl")):
        by_id |= _recorded_calls(file, box.root)
    calls = [call for call in by_id.values() if install.hooks_for("PreToolUse", call["tool_name"])]
    return [calls[at] for at in sorted(random.Random(0).sample(range(len(calls)), min(CALLS, len(calls))))]


def _recorded_calls(file, root):
    """As Claude Code sends them, which history does not keep. `root` replaces the folder of the first."""
    uses, calls, recorded_root = {}, {}, ""
    for line in file.read_text(errors="replace").split("\n"):
        if '"tool_use' not in line:
            continue
        try:
            recorded_root = recorded_root or json.loads(line)["cwd"]
            entry = json.loads(line.replace(recorded_root, str(root)))
            blocks, cwd = entry["message"]["content"], entry["cwd"]
        except (ValueError, KeyError):  # cut short, or no message of Claude Code's
            continue
        for block in blocks if isinstance(blocks, list) else ():
            if block["type"] == "tool_use":
                uses[block["id"]] = {"cwd": cwd, "tool_name": block["name"], "tool_input": block["input"]}
            elif block.get("tool_use_id") in uses:
                ending = {"hook_event_name": "PostToolUse", "tool_response": entry.get("toolUseResult")}
                if block.get("is_error"):
                    ending = {"hook_event_name": "PostToolUseFailure", "error": str(block["content"])}
                calls[block["tool_use_id"]] = uses[block["tool_use_id"]] | ending
    return calls


def generate_repository(box):
    for n in range(140):
        functions = (f"func Sync{n}_{k}() error {{\n\treturn step({k})\n}}\n\n" for k in range(300))
        box.write(_file(n), f"package part{n // 7}\n\n" + "".join(functions))


def generated_calls(box):
    chance = random.Random(0)
    tools = _in_proportion(_TOOLS, CALLS, chance)
    commands = _in_proportion(_COMMANDS, tools.count("Bash"), chance)
    calls = []
    for n, tool in enumerate(tools):
        file = _file(chance.randrange(30))
        path, folder = str(box.root / file), file.rpartition("/")[0]
        arguments, response = {"file_path": path}, {}
        if tool == "Bash":
            names = {"root": box.root, "file": file, "folder": folder, "prose": prose(chance, 80)}
            arguments = {"command": commands.pop().format(n=n, **names)}
            response = {"stdout": "\n".join(prose(chance, 8) for _ in range(20)), "stderr": ""}
        elif tool == "Edit":
            arguments |= {
                "old_string": f"step({n})",
                "new_string": f"retry(step({n})) // {prose(chance, 40)}",
            }
        elif tool == "Write":
            arguments = {"file_path": str(box.root / folder / f"new{n}.go"), "content": box.read(file)}
        elif tool == "Grep":
            arguments = {"pattern": f"Sync{n}", "path": str(box.root / folder)}
        calls.append(
            {
                "hook_event_name": "PostToolUse",
                "cwd": str(box.root),
                "tool_name": tool,
                "tool_input": arguments,
                "tool_response": response,
            }
        )
    return calls


def _file(number):
    return f"internal/part{number // 7}/sync{number % 7}.go"


def _in_proportion(shares, count, chance):
    each_share = [name for name, share in shares.items() for _ in range(share)]
    chosen = [each_share[at * len(each_share) // count] for at in range(count)]
    chance.shuffle(chosen)
    return chosen
