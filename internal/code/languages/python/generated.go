package python

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// This file looks for signs that a package has more modules than the checkout shows.

// unseenModule looks for what could put a module into a folder, besides a source file that is there.
func unseenModule(c lang.Checkout, folder, name string) (unseen lang.Assessment, exists bool) {
	switch {
	case mayBeIgnored(c, folder, name):
		return lang.FromIgnoredFile, true
	case isGeneratedName(name), hasBuildInput(c, folder, name), isNamedInPackaging(c, folder, name):
		return lang.FromBuildStep, true
	}
	return lang.NoFault, false
}

func mayBeIgnored(c lang.Checkout, folder, name string) bool {
	module := path.Join(folder, name)
	if c.IsIgnored(module+".py") || c.IsIgnored(module+"/__init__.py") {
		return true
	}
	return slices.ContainsFunc(c.Unlisted(folder), func(entry string) bool { return lang.Stem(entry) == name })
}

// isGeneratedName goes by the names that protoc, setuptools-scm and Qt's rcc give their output.
func isGeneratedName(name string) bool {
	return strings.Contains(name, "_pb2") || name == "_version" || strings.HasSuffix(name, "_rc")
}

// isBuildInput has the endings of the files that a build turns into a module of their name.
var isBuildInput = lang.Words(`.pyx .pxd .c .cc .cpp .cxx .cu .rs .f .f90 .i .so .pyd .pyc
	.in .tpl .template .example .sample .dist .ui .qrc`)

func hasBuildInput(c lang.Checkout, folder, name string) bool {
	return slices.ContainsFunc(c.List(folder), func(entry lang.Entry) bool {
		return lang.Stem(entry.Name) == name && isBuildInput(path.Ext(entry.Name))
	})
}

// isNamedInPackaging reports a module that the build settings name, as in Extension("shop._speedups").
func isNamedInPackaging(c lang.Checkout, folder, name string) bool {
	dotted := path.Base(folder) + "." + name
	return packagingMentions(c, folder, dotted+`"`, dotted+`'`, "/"+name+".py")
}

// packagingMentions looks for any of some texts in the packaging files of a folder and of those above it.
func packagingMentions(c lang.Checkout, start string, texts ...string) bool {
	names := slices.Concat(projectMarkers, []string{"requirements.txt"})
	for folder := range lang.Folders(start) {
		for _, name := range names {
			content := lang.TextOf(c, path.Join(folder, name))
			if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(content, text) }) {
				return true
			}
		}
	}
	return false
}
