"""MCP, on the official SDK. Tools call the same functions as REST and answer in plain text."""
