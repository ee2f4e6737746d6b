package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"xfile/internal/code/lang"
)

// manifest is a package.json as written.
type manifest struct {
	Name, Source, Types, Typings, Module, Main string
	Exports, Imports                           targetMap
	Workspaces                                 workspaceList

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

var manifestFormat = jsonFormat[manifest]()

// nodePackage is a manifest in its folder.
type nodePackage struct {
	*manifest
	folder string
}

func packageAt(r lang.Reader, folder string) *nodePackage {
	if m, ok := r.Config(path.Join(folder, "package.json"), manifestFormat).(*manifest); ok {
		return &nodePackage{m, folder}
	}
	return nil
}

// enclosingPackages returns the packages around a folder, the nearest first.
func enclosingPackages(r lang.Reader, folder string) (packages []*nodePackage) {
	for ; ; folder = path.Dir(folder) {
		if p := packageAt(r, folder); p != nil {
			packages = append(packages, p)
		}
		if folder == "." {
			return packages
		}
	}
}

// targetMap is `exports` or `imports`: for each pattern, its targets in order of preference.
type targetMap struct {
	patterns []string
	targets  map[string][]string
}

func (m *targetMap) UnmarshalJSON(text []byte) error {
	value, err := hujson.Parse(text) // unlike a Go map, it keeps the order of conditions
	if err != nil || string(text) == "null" {
		return err
	}
	m.targets = map[string][]string{}
	if object, ok := value.Value.(*hujson.Object); ok {
		for _, member := range object.Members {
			key := keyOf(member)
			isPattern := strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") // any other key is a condition
			if isPattern {
				m.patterns = append(m.patterns, key)
				m.targets[key] = conditionalTargets(member.Value)
			}
		}
	}
	// "exports": X is short for "exports": {".": X}.
	if len(m.patterns) == 0 {
		m.patterns = []string{"."}
		m.targets["."] = conditionalTargets(value)
	}
	return nil
}

func keyOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

var usualConditions = lang.Words("types import module require node default")

// conditionalTargets puts the conditions that name a source first, and those of other platforms last.
func conditionalTargets(value hujson.Value) []string {
	var sources, usual, others []string
	switch v := value.Value.(type) {
	case hujson.Literal:
		if v.Kind() == '"' {
			return []string{v.String()}
		}
	case *hujson.Array:
		for _, element := range v.Elements {
			usual = append(usual, conditionalTargets(element)...)
		}
	case *hujson.Object:
		for _, member := range v.Members {
			condition := keyOf(member)
			targets := conditionalTargets(member.Value)
			switch {
			case strings.HasSuffix(condition, "source"):
				sources = append(sources, targets...)
			case usualConditions(condition):
				usual = append(usual, targets...)
			default:
				others = append(others, targets...)
			}
		}
	}
	return slices.Concat(sources, usual, others)
}

// subpath returns the targets of the pattern that matches a name best, with their stars filled in.
func (m *targetMap) subpath(name string) (targets []string) {
	pattern, star := bestPattern(m.patterns, name)
	for _, target := range m.targets[pattern] {
		targets = append(targets, strings.ReplaceAll(target, "*", star))
	}
	return targets
}

// splitPackage splits `@scope/name/a` into `@scope/name` and `./a`.
func splitPackage(specifier string) (name, subpath string) {
	parts := strings.SplitN(specifier, "/", 3)
	name = parts[0]
	isScoped := strings.HasPrefix(name, "@") && len(parts) > 1
	if isScoped {
		name += "/" + parts[1]
	}
	return name, "." + specifier[len(name):]
}

// packageFile finds a specifier in the package's `imports`, in the package itself, or in
// another of its workspace.
func packageFile(r lang.Reader, folder, specifier string) string {
	around := enclosingPackages(r, folder)
	if len(around) == 0 {
		return ""
	}
	own := around[0]
	if strings.HasPrefix(specifier, "#") {
		targets := own.Imports.subpath(specifier)
		if len(targets) == 0 || isRelative(targets[0]) {
			return own.firstSource(r, targets)
		}
		specifier = targets[0] // unlike `exports`, `imports` may lead to another package
	}
	name, subpath := splitPackage(specifier)
	// Node lets a package import itself by name only if it has `exports`.
	isSelfReference := own.Name == name && own.Exports.targets != nil
	p := own
	if !isSelfReference {
		p = workspacePackage(r, folder, name)
	}
	switch {
	case p == nil:
		return ""
	case p.Exports.targets != nil: // it hides every path that it does not list
		file := p.firstSource(r, p.Exports.subpath(subpath))
		if file == "" && subpath == "." && len(p.Exports.subpath(subpath)) > 0 {
			return p.conventionalEntry(r)
		}
		return file
	case subpath == ".":
		return cmp.Or(folderEntry(r, p.folder), p.conventionalEntry(r))
	}
	return cmp.Or(p.firstSource(r, []string{subpath}), fileOrFolder(r, path.Join(p.folder, subpath)))
}

// mainFile returns the source behind the fields that name a package's entry point, or "".
func (p *nodePackage) mainFile(r lang.Reader) string {
	targets := []string{p.Source, p.Types, p.Typings, p.Module, p.Main}
	targets = slices.DeleteFunc(targets, func(target string) bool { return target == "" })
	return p.firstSource(r, targets)
}

// conventionalEntry is for a package whose bundler gives its entry another name.
func (p *nodePackage) conventionalEntry(r lang.Reader) string {
	return sourceFile(r, path.Join(p.folder, "src", "index"))
}

// firstSource returns the source behind the first of some targets that has one, or else
// the first that exists.
func (p *nodePackage) firstSource(r lang.Reader, targets []string) string {
	for _, target := range targets {
		target = path.Join(p.folder, target)
		if file := p.sourceOfBuilt(r, target); file != "" {
			return file
		}
		if file := cmp.Or(sourceFile(r, target), sourceFile(r, path.Join(target, "index"))); file != "" {
			return file
		}
	}
	return ""
}

var (
	usualOutputs = lang.Words("dist build lib out es esm cjs types typings")
	builtEndings = []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx"}
)

// sourceOfBuilt maps a file that a build writes to the one that it is written from, by
// the compiler's settings or else by the custom of building src into dist.
func (p *nodePackage) sourceOfBuilt(r lang.Reader, built string) string {
	for _, ending := range builtEndings {
		if stem, ok := strings.CutSuffix(built, ending); ok {
			built = stem
			break
		}
	}
	find := func(root, rest string) string {
		stem := path.Join(root, rest)
		return cmp.Or(firstFile(r, stem, standsFor[""]), firstFile(r, stem+"/index", standsFor[""]))
	}
	layouts := r.Find(buildLayouts, p.folder, "")
	for i := 0; i < len(layouts); i += 2 {
		output, root := layouts[i], layouts[i+1]
		if rest, ok := strings.CutPrefix(built, output+"/"); ok {
			if file := find(root, rest); file != "" {
				return file
			}
		}
	}
	// Output folders may nest: dist/esm/a.js comes from src/esm/a.ts or from src/a.ts.
	rest := strings.TrimPrefix(built, p.folder+"/")
	for {
		output, inner, _ := strings.Cut(rest, "/")
		if !usualOutputs(output) {
			return ""
		}
		rest = inner
		if file := find(path.Join(p.folder, "src"), strings.TrimPrefix(rest, "src/")); file != "" {
			return file
		}
	}
}

// buildLayouts lists, for a package, each output folder followed by a root that it may mirror.
var buildLayouts = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	var layouts []string
	for _, name := range []string{"tsconfig.build.json", "tsconfig.lib.json", configNames[0]} {
		c := loadConfig(r, path.Join(folder, name))
		if c == nil {
			continue
		}
		roots := []string{c.rootDir}
		if c.rootDir == "" {
			roots = []string{path.Join(folder, "src"), folder}
		}
		for _, output := range []string{c.typesDir, c.outDir} {
			for _, root := range roots {
				if output != "" && output != folder {
					layouts = append(layouts, output, root)
				}
			}
		}
	}
	return map[string][]string{"": layouts}
}}
