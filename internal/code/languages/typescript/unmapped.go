package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// UnmappedModule implements lang.Absences. The import was to a package of the workspace, or through an alias.
func (*Language) UnmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	folder := path.Dir(from.Path)
	name, subpath := splitPackage(specifier)
	if p := workspacePackage(r, folder, name); p != nil {
		isWithdrawn := p.Exports.targets != nil && len(p.Exports.subpath(subpath)) == 0
		if isWithdrawn {
			return lang.Certain
		}
		// The package still offers the path, which may now mean something that a build writes.
		return lang.Probable
	}
	for _, p := range enclosingPackages(r, folder) {
		if version := p.versionOf(name); version != "" {
			return unmappedDependency(version)
		}
	}
	// A bundler has aliases of its own, and they are all that JavaScript needs.
	if !isTypeScriptFile(from.Path) || extendsUnread(r, folder) {
		return lang.Probable
	}
	return lang.Certain
}

// unmappedDependency judges a dependency that is no longer in the workspace, by the version that is asked for.
func unmappedDependency(version string) lang.Certainty {
	switch {
	case strings.HasPrefix(version, "workspace:"):
		return lang.Certain
	case version == "*": // how npm names a package of the workspace
		return lang.Probable
	}
	return lang.Unfounded // it is now installed from a registry
}

// versionOf returns the version of a dependency that a manifest asks for, or "".
func (m *manifest) versionOf(name string) string {
	return cmp.Or(m.Dependencies[name], m.DevDependencies[name], m.OptionalDependencies[name], m.PeerDependencies[name])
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
