//go:build linux

package main

import (
	"context"
	"path/filepath"

	"xfile/bench/internal/rpc"
)

// place is a line of a file, counting from 1. The zero place is no answer.
type place struct {
	file string
	line int
}

// editor starts xfile-lsp. It invites the requests that a server makes of its client.
func (p *project) editor(options rpc.Options) (*rpc.Client, error) {
	options.Timeout = *timeout
	options.Capabilities = rpc.Object{
		"general":   rpc.Object{"positionEncodings": []string{"utf-8"}},
		"window":    rpc.Object{"workDoneProgress": true},
		"workspace": rpc.Object{"codeLens": rpc.Object{"refreshSupport": true}},
	}
	return options.StartLSP(p.command(context.Background(), filepath.Join(*bin, "xfile-lsp")))
}

// agent starts xfile-mcp.
func (p *project) agent(options rpc.Options) (*rpc.Client, error) {
	options.Timeout = *timeout
	return options.StartMCP(p.command(context.Background(), filepath.Join(*bin, "xfile-mcp"), "--root", p.root))
}

// placesOf drops the columns from an editor's answer.
func placesOf(locations []rpc.Location) []place {
	var places []place
	for _, location := range locations {
		places = append(places, place{location.File, location.Line})
	}
	return places
}
