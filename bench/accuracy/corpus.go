package main

import (
	"os"
	"path/filepath"

	"xfile/bench/internal/published"
	"xfile/bench/internal/tool"
)

// tsconfig makes the TypeScript server read all files as one project. The npm corpora have none of their own.
const tsconfig = `{ "compilerOptions": { "allowJs": true, "strict": true, "noEmit": true, "module": "preserve", "target": "esnext" } }`

// checkOut copies a published corpus into an empty folder, and makes that a repository, so that no server looks above it.
func checkOut(cache published.Cache, name, root string) error {
	source, err := cache.Corpus(name)
	if err != nil {
		return err
	}
	if err := published.CopyTree(source, root); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, "tsconfig.json"), []byte(tsconfig), 0o644); err != nil {
		return err
	}
	_, err = tool.Run(root, "git", "init", "-q")
	return err
}
