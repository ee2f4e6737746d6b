package typescript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// This file implements lang.Absences: whether a module or a name that was not found is really missing.

var projectFiles = map[string]func([]byte) error{
	"package.json":        checkJSON,
	"tsconfig*.json":      checkJSON,
	"jsconfig*.json":      checkJSON,
	"pnpm-workspace.yaml": checkYAML,
}

// ProjectFiles implements lang.Absences.
func (*Language) ProjectFiles() map[string]func([]byte) error { return projectFiles }

// MissingModule implements lang.Absences. Only a relative path or an alias is known to be the project's.
func (*Language) MissingModule(c lang.Checkout, from *lang.File, specifier string) lang.Assessment {
	if isForLoader(specifier) {
		return lang.NoFault
	}
	folder := path.Dir(from.Path)
	targets := aliasTargets(c, folder, specifier)
	if isRelative(specifier) {
		targets = []string{path.Join(folder, specifier)}
		_, settings := nearestConfig(c, folder)
		if settings != nil && settings.mergesFolders { // rootDirs adds a build's output to the folder
			return lang.FromBuildStep
		}
	}
	// Any one target would do, so the least certain counts.
	weakest := lang.NoFault
	for i, target := range targets {
		missing := missingFile(c, target)
		if i == 0 || missing.Certainty < weakest.Certainty {
			weakest = missing
		}
	}
	writtenFolder, _ := path.Split(specifier)
	for i, candidate := range weakest.Candidates {
		weakest.Candidates[i] = writtenFolder + candidate
	}
	return weakest
}

// isForLoader reports a specifier that a bundler interprets, such as "./logo.svg?raw". A leading # is a subpath import.
func isForLoader(specifier string) bool {
	return specifier != "" && strings.ContainsAny(specifier[1:], "?!#")
}

// aliasTargets returns the paths that `paths` or a package's `imports` map a specifier to, unless a library may have that name.
func aliasTargets(c lang.Checkout, folder, specifier string) (targets []string) {
	packages := enclosingPackages(c, folder)
	if strings.HasPrefix(specifier, "#") && len(packages) > 0 {
		own := packages[0]
		for _, target := range own.Imports.subpath(specifier) {
			if isRelative(target) {
				targets = append(targets, path.Join(own.folder, target))
			}
		}
	}
	pattern, star := bestPattern(c.Find(folderSettings, folder, patternsKey), specifier)
	name, _ := splitPackage(specifier)
	isDependency := slices.ContainsFunc(packages, func(p *nodePackage) bool { return p.versionOf(name) != "" })
	matchesLibraries := !strings.Contains(pattern, "/") // as * does
	if isDependency || matchesLibraries {
		return targets
	}
	for _, target := range c.Find(folderSettings, folder, aliasPrefix+pattern) {
		targets = append(targets, substituteStar(target, star))
	}
	return targets
}

// A checkout may lack these without being broken: they are often fetched or built apart.
var isMedia = lang.Words(`.png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .ttf .otf .eot
	.mp3 .mp4 .webm .wav .ogg .pdf .wasm .node`)

// missingFile judges a path, with or without its ending, that is no source file.
func missingFile(c lang.Checkout, target string) lang.Assessment {
	isOutsideCheckout := path.IsAbs(target) || strings.HasPrefix(target, "..")
	if isOutsideCheckout {
		return lang.NoFault
	}
	name := path.Base(target)
	var siblings []string
	for _, entry := range c.List(path.Dir(target)) {
		isImportable := mayStandFor(entry.Name, name) && !isCompanion(entry.Name, name)
		if isImportable && (entry.Kind != lang.Folder || hasEntryFile(c, target)) {
			return lang.NoFault
		}
		siblings = append(siblings, asImported(entry.Name, path.Ext(name)))
	}
	switch {
	case mayBeIgnored(c, target):
		return lang.FromIgnoredFile
	case isGenerated(c, target):
		return lang.FromBuildStep
	case isMedia(path.Ext(name)):
		return lang.Assessment{Certainty: lang.Probable, Candidates: siblings}
	}
	return lang.Assessment{Certainty: lang.Certain, Candidates: siblings}
}

var isStyleSource = lang.Words(".scss .sass .less .styl")

// mayStandFor reports a file that an import of some name may mean. A bundler may add a platform or
// another ending, and a build may make a.css from a.scss.
func mayStandFor(file, imported string) bool {
	if file == imported || strings.HasPrefix(file, imported+".") {
		return true
	}
	stem, isStyleSheet := strings.CutSuffix(imported, ".css")
	ending := path.Ext(file)
	return isStyleSheet && isStyleSource(ending) && file == stem+ending
}

var isCompanionMark = lang.Words("stories module css scss less html md mdx")

// isCompanion reports a file that only goes with the module of its name: its tests, stories or styles.
func isCompanion(file, module string) bool {
	ending, hasModulesName := strings.CutPrefix(file, module+".")
	mark := lang.Stem(ending)
	return hasModulesName && (slices.Contains(testMarks, mark) || isCompanionMark(mark))
}

// hasEntryFile reports a folder that can be imported by way of a file that xfile does not read.
func hasEntryFile(c lang.Checkout, folder string) bool {
	return slices.ContainsFunc(c.List(folder), func(entry lang.Entry) bool {
		return lang.Stem(entry.Name) == "index" || entry.Name == "package.json"
	})
}

// asImported spells a source file's name in the manner of an import that has some ending, or none.
func asImported(file, writtenEnding string) string {
	ending := path.Ext(file)
	isSource := ending != "" && standsFor[ending] != nil
	if !isSource {
		return file
	}
	stem := strings.TrimSuffix(file, ending)
	if standsFor[writtenEnding] == nil {
		return stem
	}
	return stem + writtenEnding
}

// mayBeIgnored reports a path at which the ignore rules hide a module, or would hide one.
func mayBeIgnored(c lang.Checkout, target string) bool {
	files := []string{target, target + ".ts", target + "/index.ts"}
	if stem, isJavaScript := strings.CutSuffix(target, ".js"); isJavaScript { // "./a.js" may mean a.ts
		files = append(files, stem+".ts")
	}
	isHiddenModule := func(file string) bool { return mayStandFor(file, path.Base(target)) }
	return slices.ContainsFunc(files, c.IsIgnored) || slices.ContainsFunc(c.Unlisted(path.Dir(target)), isHiddenModule)
}

var isOutputFolder = lang.Words("dist build out gen generated __generated__ node_modules")

// isGenerated goes by the names that build steps give their output, and that routers give the types of a route:
// SvelteKit's ./$types and React Router's ./+types/home.
func isGenerated(c lang.Checkout, target string) bool {
	name := path.Base(target)
	if strings.HasPrefix(name, "$") || strings.Contains(name, "generated") || strings.Contains(name+".", ".gen.") {
		return true
	}
	for missing := target; missing != "." && c.Kind(missing) == lang.Missing; missing = path.Dir(missing) {
		base := path.Base(missing)
		if isOutputFolder(base) || strings.HasPrefix(base, ".") || strings.HasPrefix(base, "+") {
			return true
		}
	}
	return false
}

// MissingName implements lang.Absences.
func (*Language) MissingName(_ lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Assessment {
	if module != nil {
		return lang.Assessment{Certainty: lang.Certain}
	}
	isScript := from.Flags&facts.OwnDefault != 0 // it shares its globals with other scripts
	if isScript || isPlatformFunction(name) || globalPattern.MatchString(name) {
		return lang.NoFault
	}
	// Any library may declare a global, so one is never known to be missing.
	return lang.Assessment{Certainty: lang.Probable}
}

// globalPattern matches the families of the DOM's types, and the macros that frameworks declare everywhere.
var globalPattern = regexp.MustCompile(`^(?:HTML|SVG|CSS|DOM|RTC|IDB|WebGL|define[A-Z])|(?:Event|Element|Observer|Stream|Array)$`)

// isPlatformFunction has the globals in lower camel case that browsers, workers, runtimes and test runners add to isGlobal.
var isPlatformFunction = lang.Words(`addEventListener cancelAnimationFrame cancelIdleCallback clearImmediate
	clearInterval createImageBitmap customElements decodeURI decodeURIComponent devicePixelRatio dispatchEvent
	encodeURI encodeURIComponent getComputedStyle getSelection globalThis importScripts indexedDB innerHeight
	innerWidth localStorage matchMedia postMessage removeEventListener reportError requestIdleCallback scrollBy
	scrollTo sessionStorage setInterval speechSynthesis spyOn expectAsync expectTypeOf assertType arguments undefined`)
