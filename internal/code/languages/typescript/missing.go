package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// missingModule implements lang.EditRules.MissingModule.
func missingModule(c lang.Checkout, from *lang.File, specifier string) lang.Lack {
	folder := path.Dir(from.Path)
	if strings.ContainsAny(specifier[min(1, len(specifier)):], "?!#") { // it is for a bundler's loader
		return lang.Lack{}
	}
	targets := aliasTargets(c, folder, specifier)
	if isRelative(specifier) {
		targets = []string{path.Join(folder, specifier)}
		if _, settings := nearestConfig(c, folder); settings != nil && settings.mergesFolders {
			return lang.FromBuildStep
		}
	}
	lack := lang.Lack{}
	for i, target := range targets {
		if next := missingFile(c, target); i == 0 || next.Certainty < lack.Certainty {
			lack = next
		}
	}
	for i, candidate := range lack.Candidates {
		lack.Candidates[i] = specifier[:strings.LastIndexByte(specifier, '/')+1] + candidate
	}
	return lack
}

// aliasTargets returns the paths that `paths` or a package's `imports` map a specifier to, unless a library may have that name.
func aliasTargets(c lang.Checkout, folder, specifier string) (targets []string) {
	packages := enclosingPackages(c, folder)
	if strings.HasPrefix(specifier, "#") && len(packages) > 0 {
		for _, target := range packages[0].Imports.subpath(specifier) {
			if isRelative(target) {
				targets = append(targets, path.Join(packages[0].folder, target))
			}
		}
	}
	pattern, star := bestPattern(c.Find(folderSettings, folder, patternsKey), specifier)
	name, _ := splitPackage(specifier)
	isDependency := slices.ContainsFunc(packages, func(p *nodePackage) bool { return p.versionOf(name) != "" })
	if isDependency || !strings.Contains(pattern, "/") { // a pattern such as * also matches libraries
		return targets
	}
	for _, target := range c.Find(folderSettings, folder, aliasPrefix+pattern) {
		targets = append(targets, path.Clean(strings.Replace(target, "*", star, 1)))
	}
	return targets
}

var (
	isOutputFolder = lang.Words("dist build out gen generated __generated__ node_modules")
	isStyleSource  = lang.Words(".scss .sass .less .styl")
	// A checkout may lack these without being broken: they are often fetched or built apart.
	isMedia = lang.Words(".png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm .wav .ogg .pdf .wasm .node")
)

// missingFile judges a path, with or without its ending, that is no source file.
func missingFile(c lang.Checkout, target string) lang.Lack {
	folder, name := path.Dir(target), path.Base(target)
	if path.IsAbs(target) || strings.HasPrefix(target, "..") {
		return lang.Lack{}
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	// A bundler may add a platform or another ending, and a build may make a.css from a.scss.
	isIt := func(entry string) bool {
		isItsSource := path.Ext(name) == ".css" && isStyleSource(path.Ext(entry)) && entry == stem+path.Ext(entry)
		return entry == name || strings.HasPrefix(entry, name+".") || isItsSource
	}
	lack := lang.Lack{Certainty: lang.Certain}
	for _, entry := range c.List(folder) {
		isOtherSource := strings.HasPrefix(entry.Name, name+".") && isCompanion(entry.Name[len(name):])
		if isIt(entry.Name) && !isOtherSource && (entry.Kind != lang.Folder || hasEntryFile(c, target)) {
			return lang.Lack{}
		}
		lack.Candidates = append(lack.Candidates, asImported(entry.Name, path.Ext(name)))
	}
	ignoredAs := func(ending string) bool { return c.IsIgnored(target + ending) }
	switch {
	case slices.ContainsFunc([]string{"", ".ts", "/index.ts"}, ignoredAs), slices.ContainsFunc(c.Unlisted(folder), isIt),
		path.Ext(name) == ".js" && c.IsIgnored(path.Join(folder, stem+".ts")):
		return lang.FromIgnoredFile
	case isGenerated(c, target):
		return lang.FromBuildStep
	case isMedia(path.Ext(name)):
		lack.Certainty = lang.Probable
	}
	return lack
}

// isCompanion reports the ending of a file that only goes with the module of its name: its tests, stories or styles.
func isCompanion(ending string) bool {
	mark := lang.Stem(strings.TrimPrefix(ending, "."))
	return slices.Contains(testMarks, mark) || isCompanionMark(mark)
}

var isCompanionMark = lang.Words("stories module css scss less html md mdx")

// hasEntryFile reports a folder that can be imported by way of a file that xfile does not read.
func hasEntryFile(c lang.Checkout, folder string) bool {
	return slices.ContainsFunc(c.List(folder), func(entry lang.Entry) bool {
		return lang.Stem(entry.Name) == "index" || entry.Name == "package.json"
	})
}

// asImported spells a file's name with the ending that an import has, if that is one of a source file.
func asImported(name, written string) string {
	if standsFor[path.Ext(name)] == nil || path.Ext(name) == "" {
		return name
	}
	if standsFor[written] == nil {
		written = ""
	}
	return strings.TrimSuffix(name, path.Ext(name)) + written
}

// isGenerated goes by the names that build steps give their output, and that routers give the types of a route.
func isGenerated(c lang.Checkout, target string) bool {
	name := path.Base(target)
	if strings.HasPrefix(name, "$") || strings.Contains(name, "generated") || strings.Contains(name+".", ".gen.") {
		return true
	}
	for part := target; part != "." && c.Kind(part) == lang.Missing; part = path.Dir(part) {
		if base := path.Base(part); isOutputFolder(base) || strings.HasPrefix(base, ".") || strings.HasPrefix(base, "+") {
			return true
		}
	}
	return false
}

// missingName implements lang.EditRules.MissingName.
func missingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	switch {
	case module != nil:
		return lang.Lack{Certainty: lang.Certain}
	case from.Flags&facts.OwnDefault != 0: // a script shares its globals with others
		return lang.Lack{}
	case isPlatformFunction(name), globalPattern.MatchString(name):
		return lang.Lack{}
	}
	// Any library may declare a global, so one is never known to be missing.
	return lang.Lack{Certainty: lang.Probable}
}

// globalPattern matches the families of the DOM's types, and the macros that frameworks declare everywhere.
var globalPattern = regexp.MustCompile(`^(?:HTML|SVG|CSS|DOM|RTC|IDB|WebGL|define[A-Z])|(?:Event|Element|Observer|Stream|Array)$`)

// isPlatformFunction has the globals in lower camel case that browsers, workers, runtimes and test runners add to isGlobal.
var isPlatformFunction = lang.Words(`addEventListener cancelAnimationFrame cancelIdleCallback clearImmediate clearInterval createImageBitmap
	customElements decodeURI decodeURIComponent devicePixelRatio dispatchEvent encodeURI encodeURIComponent getComputedStyle getSelection
	globalThis importScripts indexedDB innerHeight innerWidth localStorage matchMedia postMessage removeEventListener reportError
	requestIdleCallback scrollBy scrollTo sessionStorage setInterval speechSynthesis spyOn expectAsync
	expectTypeOf assertType arguments undefined`)

// versionOf returns the version of a dependency that a manifest asks for, or "".
func (m *manifest) versionOf(name string) string {
	return cmp.Or(m.Dependencies[name], m.DevDependencies[name], m.OptionalDependencies[name], m.PeerDependencies[name])
}
