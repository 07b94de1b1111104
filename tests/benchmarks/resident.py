"""The MCP server over bare JSON-RPC, so that no client library's time is counted."""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

from dd_hooks.hosts.command import EVENT_TOOL, server_command
from tests.benchmarks.measuring import counted
from tests.support.sandbox import as_resident_call


class Resident:
    def __init__(self, box, **env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(server_command("local"), cwd=box.root, env=box.env | env, **pipes)
        self._counted = ExitStack()
        self._counted.enter_context(counted(self._process.pid))
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self._write({"method": "notifications/initialized"})

    def _write(self, message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _ask(self, method, params):
        self._write({"id": 1, "method": method, "params": params})
        return json.loads(self._process.stdout.readline())["result"]

    def call(self, name, arguments):
        return self._ask("tools/call", {"name": name, "arguments": arguments})["content"][0]["text"]

    def send(self, payload):
        return json.loads(self.call(EVENT_TOOL, as_resident_call(payload)))

    def megabytes(self):
        return (
            int(Path(f"/proc/{self._process.pid}/status").read_text().partition("VmRSS:")[2].split()[0])
            / 1024
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._counted.close()
        self._process.communicate()
