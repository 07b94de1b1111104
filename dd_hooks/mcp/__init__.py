"""The MCP server: a thin front, one file per group of tools."""
