//go:build !linux

package disk

import "os"

func openWithoutLinks(string, int) *os.File { return nil }
