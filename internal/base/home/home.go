// Package home knows where xfile keeps its own files. Nothing goes into a repository.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
)

// Folders are the user's folders for xfile. They may not exist yet, and are empty
// if the user has no home.
type Folders struct {
	// Data holds what must be kept, and Cache what can be made again.
	Data, Cache string
	// Config is the file with the user's settings.
	Config string
}

// Find returns the folders that the environment selects.
func Find() Folders {
	if all := os.Getenv("XFILE_HOME"); all != "" {
		if absolute, err := filepath.Abs(all); err == nil {
			all = absolute
		}
		return Folders{Data: all, Cache: filepath.Join(all, "cache"), Config: filepath.Join(all, "config.yml")}
	}
	var folders Folders
	if cache, err := os.UserCacheDir(); err == nil {
		folders.Cache = filepath.Join(cache, "xfile")
	}
	if config, err := os.UserConfigDir(); err == nil {
		folders.Config = filepath.Join(config, "xfile", "config.yml")
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		folders.Data = filepath.Join(data, "xfile")
	} else if user, err := os.UserHomeDir(); err == nil {
		folders.Data = filepath.Join(user, ".local", "share", "xfile")
	}
	return folders
}

// ShortName returns 16 hex digits that stand for some strings in a file name.
func ShortName(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// IsTooBroad reports the root of the file system and the user's home, which xfile
// serves only when told to.
func IsTooBroad(folder string) bool {
	if filepath.Dir(folder) == folder {
		return true
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	resolved, _ := filepath.EvalSymlinks(user)
	return folder == filepath.Clean(user) || folder == resolved
}
