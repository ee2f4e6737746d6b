// Command xfile-mcp serves xfile to an agent over MCP.
package main

import "xfile/internal/daemon"

func main() { daemon.Main(daemon.MCP) }
