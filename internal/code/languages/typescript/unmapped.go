package typescript

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// unmappedModule implements lang.EditRules.UnmappedModule.
func unmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	folder := path.Dir(from.Path)
	name, subpath := splitPackage(specifier)
	if p := workspacePackage(r, folder, name); p != nil {
		// If the package still offers the path, it may now mean something that a build writes.
		isWithdrawn := p.Exports.targets != nil && len(p.Exports.subpath(subpath)) == 0
		if isWithdrawn {
			return lang.Certain
		}
		return lang.Probable
	}
	for _, p := range enclosingPackages(r, folder) {
		switch version := p.versionOf(name); {
		case version == "":
		case strings.HasPrefix(version, "workspace:"):
			return lang.Certain
		case version == "*": // npm's way to name a package of the workspace
			return lang.Probable
		default:
			return lang.Unfounded
		}
	}
	// A bundler has aliases of its own, and they are all that JavaScript needs.
	isTypeScript := strings.Contains(path.Ext(from.Path), "ts")
	if !isTypeScript || extendsUnread(r, folder) {
		return lang.Probable
	}
	return lang.Certain
}

// extendsUnread reports settings that build on a library's or on generated ones, which may have the alias.
func extendsUnread(r lang.Reader, start string) bool {
	for folder := range lang.Folders(start) {
		own, _ := r.Config(path.Join(folder, configNames[0]), configFormat).(*configFile)
		isUnread := func(base string) bool { return r.Kind(extendedFile(r, folder, base)) != lang.RegularFile }
		if own != nil && slices.ContainsFunc(own.Extends, isUnread) {
			return true
		}
	}
	return false
}
