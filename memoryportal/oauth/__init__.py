"""What OAuth for MCP stores and decides. The protocol itself is the SDK's: see `mcp.oauth`."""
