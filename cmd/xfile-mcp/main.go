// Command xfile-mcp serves xfile to an agent over MCP.
package main

import "xfile/internal/front/daemon"

func main() { daemon.Main(daemon.MCP) }
