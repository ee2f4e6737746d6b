// Command xfile-lsp serves xfile to an editor over LSP.
package main

import "xfile/internal/front/daemon"

func main() { daemon.Main(daemon.LSP) }
