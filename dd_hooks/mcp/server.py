"""Serving the tools over stdio."""

from functools import partial
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

import dd_hooks
from dd_hooks.engine.errors import Invalid
from dd_hooks.hosts.command import EVENT_TOOL
from dd_hooks.mcp import memory_tools, sdd_tools
from dd_hooks.mcp.counting import start_counting
from dd_hooks.mcp.resident import answer_event
from dd_hooks.mcp.tool import Tool
from dd_hooks.state.git import GitError


def serve(*, only_engram: bool) -> None:
    tools = sdd_tools.TOOLS if only_engram else memory_tools.TOOLS + sdd_tools.TOOLS
    if not only_engram:
        start_counting()
    anyio.run(partial(_serve, {tool.name: tool for tool in tools}, takes_events=True))


def serve_only(tools: list[Tool]) -> None:
    anyio.run(partial(_serve, {tool.name: tool for tool in tools}, takes_events=False))


async def _serve(tools: dict[str, Tool], *, takes_events: bool) -> None:
    # Calls run in threads, and events in threads of their own, so that no slow call holds up an event.
    event_threads = anyio.CapacityLimiter(16)

    async def list_tools(_context: ServerRequestContext[Any], _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_described, tools.values())))

    async def call_tool(
        _context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            arguments = params.arguments or {}
            if params.name == EVENT_TOOL and takes_events:
                run = partial(answer_event, arguments, params.meta)
                return _result(await anyio.to_thread.run_sync(run, limiter=event_threads))
            if params.name not in tools:
                raise Invalid(f"there is no tool {params.name!r}")
            return _result(await anyio.to_thread.run_sync(tools[params.name].run, arguments))
        except (Invalid, OSError, GitError) as error:
            return _result(str(error), failed=True)

    server = Server(
        "dd-hooks", version=dd_hooks.__version__, on_list_tools=list_tools, on_call_tool=call_tool
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


def _described(tool: Tool) -> types.Tool:
    if tool.read_only:
        hints = types.ToolAnnotations(read_only_hint=True)
    else:
        hints = types.ToolAnnotations(open_world_hint=False)
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def _result(text: str, *, failed: bool = False) -> types.CallToolResult:
    content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
    return types.CallToolResult(content=[content], is_error=failed)
