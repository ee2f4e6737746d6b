// Command xfile reads code with its cross-file context, and says who uses what.
package main

import "xfile/internal/front/daemon"

func main() { daemon.Main(daemon.CLI) }
