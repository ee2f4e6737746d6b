package typescript

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"xfile/internal/code/lang"
)

// workspaceList holds the patterns of a workspace's packages.
type workspaceList []string

// UnmarshalJSON takes npm's list, and Yarn's object around one.
func (list *workspaceList) UnmarshalJSON(text []byte) error {
	var wrapped struct{ Packages []string }
	err := json.Unmarshal(text, &wrapped)
	if err != nil {
		_ = json.Unmarshal(text, &wrapped.Packages) // anything else is no workspace
	}
	*list = wrapped.Packages
	return nil
}

var pnpmFormat = &lang.Format{Parse: func(text []byte) any {
	var file struct{ Packages []string }
	_ = yaml.Unmarshal(text, &file) // a broken file lists nothing
	return workspaceList(file.Packages)
}}

func checkYAML(text []byte) error { return yaml.Unmarshal(text, new(any)) }

func workspacePatterns(r lang.Reader, folder string) []string {
	patterns, _ := r.Config(path.Join(folder, "pnpm-workspace.yaml"), pnpmFormat).(workspaceList)
	if len(patterns) > 0 {
		return patterns
	}
	if p := packageAt(r, folder); p != nil {
		return p.Workspaces
	}
	return nil
}

// workspaceMembers lists the folders of a workspace's packages by name.
var workspaceMembers = &lang.Catalog{Build: func(r lang.Reader, root string) map[string][]string {
	var included, excluded []string
	for _, pattern := range workspacePatterns(r, root) {
		if negated, ok := strings.CutPrefix(pattern, "!"); ok {
			excluded = append(excluded, path.Join(root, negated))
		} else {
			included = append(included, path.Join(root, pattern))
		}
	}
	members := map[string][]string{}
	walkFolders(r, root, func(folder string, _ []lang.Entry) bool {
		matches := func(pattern string) bool { return lang.Glob(pattern, folder) }
		isMember := folder == root || slices.ContainsFunc(included, matches) && !slices.ContainsFunc(excluded, matches)
		if isMember {
			if p := packageAt(r, folder); p != nil && p.Name != "" {
				members[p.Name] = append(members[p.Name], folder)
			}
		}
		return folder == root || slices.ContainsFunc(included, func(pattern string) bool { return mayMatchBelow(pattern, folder) })
	})
	return members
}}

// mayMatchBelow reports whether a pattern could match something inside a folder.
func mayMatchBelow(pattern, folder string) bool {
	parts := strings.Split(pattern, "/")
	depth := strings.Count(folder, "/") + 1
	if i := slices.Index(parts, "**"); i >= 0 && i < depth {
		return lang.Glob(path.Join(parts[:i+1]...), folder)
	}
	return depth < len(parts) && lang.Glob(path.Join(parts[:depth]...), folder)
}

// workspacePackage returns the package of the checkout that a name means in a folder, or nil.
func workspacePackage(r lang.Reader, folder, name string) *nodePackage {
	for _, p := range enclosingPackages(r, folder) {
		version := p.versionOf(name)
		protocol, target, _ := strings.Cut(version, ":")
		isPath := protocol == "file" || protocol == "link" || protocol == "portal" || protocol == "workspace" && isRelative(target)
		versionAt := strings.LastIndexByte(target, '@') // at 0, it starts a scope
		switch {
		case isPath:
			return packageAt(r, path.Join(p.folder, target))
		case protocol == "workspace" && versionAt > 0: // "alias": "workspace:name@*"
			name = target[:versionAt]
		case protocol == "npm" && target != "" && target != name:
			return nil // another name for something in a registry
		}
		if version != "" {
			break
		}
	}
	for root := folder; ; root = path.Dir(root) {
		if len(workspacePatterns(r, root)) > 0 {
			if members := r.Find(workspaceMembers, root, name); len(members) == 1 {
				return packageAt(r, members[0])
			}
		}
		if root == "." {
			return nil
		}
	}
}
