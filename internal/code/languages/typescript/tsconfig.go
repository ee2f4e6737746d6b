package typescript

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"xfile/internal/base/text"
	"xfile/internal/code/lang"
)

var configNames = []string{"tsconfig.json", "jsconfig.json"}

// configFile is a tsconfig.json or jsconfig.json as written.
type configFile struct {
	Extends         oneOrMany
	Include, Files  []string
	References      []struct{ Path string }
	CompilerOptions struct {
		BaseURL, RootDir, OutDir, DeclarationDir *string
		Paths                                    map[string][]string
		RootDirs                                 []string
	}
}

type oneOrMany []string

func (list *oneOrMany) UnmarshalJSON(text []byte) error {
	var one string
	err := json.Unmarshal(text, &one)
	if err == nil {
		*list = []string{one}
	} else {
		_ = json.Unmarshal(text, (*[]string)(list)) // anything else is no list
	}
	return nil
}

// jsonFormat reads JSON with comments and trailing commas into a T.
func jsonFormat[T any]() *lang.Format {
	return &lang.Format{Parse: func(content []byte) any {
		parsed := new(T)
		if standard, err := standardJSON(content); err == nil {
			_ = json.Unmarshal(standard, parsed) // a value of the wrong type spoils only itself
		}
		return parsed
	}}
}

func standardJSON(content []byte) ([]byte, error) {
	if text.MayNestTooDeeply(content) {
		return nil, errors.New("it is nested too deeply")
	}
	return hujson.Standardize(append(bytes.Clone(content), '\n'))
}

// checkJSON lets an empty file pass, as the compiler does.
func checkJSON(content []byte) error {
	if len(bytes.TrimSpace(content)) == 0 {
		return nil
	}
	_, err := standardJSON(content)
	return err
}

var configFormat = jsonFormat[configFile]()

// config is a configFile with what it extends, and its paths relative to the checkout.
type config struct {
	folder                             string
	baseURL, rootDir, outDir, typesDir string
	// paths are relative to baseURL or else to pathsBase.
	paths     map[string][]string
	pathsBase string
	include   []string
	// mergesFolders is set if a relative import may also mean a file under another root.
	mergesFolders bool
	// references are not inherited.
	references []string
}

const (
	maxConfigFiles = 32
	maxReferences  = 2000
)

// loadConfig reads a file and those that it extends. It returns nil if there is no such file.
func loadConfig(r lang.Reader, file string) *config {
	c := &config{folder: path.Dir(file)}
	budget := maxConfigFiles
	own := c.apply(r, file, &budget)
	if own == nil {
		return nil
	}
	count := min(len(own.References), maxReferences)
	for _, reference := range own.References[:count] {
		target := path.Join(c.folder, reference.Path)
		if !strings.HasSuffix(target, ".json") { // a reference may name a project's folder
			target = path.Join(target, configNames[0])
		}
		c.references = append(c.references, target)
	}
	return c
}

// locate makes a path that is written in a folder relative to the checkout.
func (c *config) locate(folder, written string) string {
	// Even in a base, ${configDir} is the folder of the project that extends it.
	if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
		return path.Join(c.folder, rest)
	}
	if path.IsAbs(written) {
		return written
	}
	return path.Join(folder, written)
}

// apply takes in the settings of a file's bases, and then its own, which override them. It returns the file as written, or nil.
// budget is the number of files that may still be read, which ends a cycle of `extends`.
func (c *config) apply(r lang.Reader, file string, budget *int) *configFile {
	own, _ := r.Config(file, configFormat).(*configFile)
	*budget--
	if own == nil || *budget < 0 {
		return nil
	}
	folder, options := path.Dir(file), own.CompilerOptions
	for _, base := range own.Extends {
		if *budget <= 0 {
			break
		}
		c.apply(r, extendedFile(r, folder, base), budget)
	}
	override := func(setting, written *string) {
		if written != nil {
			*setting = c.locate(folder, *written)
		}
	}
	override(&c.baseURL, options.BaseURL)
	override(&c.rootDir, options.RootDir)
	override(&c.outDir, options.OutDir)
	override(&c.typesDir, options.DeclarationDir)
	c.mergesFolders = c.mergesFolders || len(options.RootDirs) > 0
	if options.Paths != nil {
		c.paths, c.pathsBase = options.Paths, folder
	}
	if own.Include != nil || own.Files != nil {
		c.include = []string{}
		for _, pattern := range slices.Concat(own.Include, own.Files) {
			c.include = append(c.include, c.locate(folder, pattern))
		}
	}
	return own
}

// extendedFile finds a base by its path, or in a package of the workspace.
func extendedFile(r lang.Reader, folder, specifier string) string {
	candidates := []string{path.Join(folder, specifier)}
	if !isRelative(specifier) {
		name, subpath := splitPackage(specifier)
		p := workspacePackage(r, folder, name)
		if p == nil {
			return ""
		}
		candidates = nil
		for _, target := range append(p.Exports.subpath(subpath), subpath) {
			candidates = append(candidates, path.Join(p.folder, target))
		}
	}
	for _, candidate := range candidates {
		if file := firstFile(r, candidate, []string{"", ".json", "/" + configNames[0]}); file != "" {
			return file
		}
	}
	return ""
}

// covers reports whether the project takes in sources of a folder.
func (c *config) covers(folder string) bool {
	if c.include == nil {
		return isWithin(folder, c.folder)
	}
	return slices.ContainsFunc(c.include, func(pattern string) bool {
		// To the compiler, a last part with no extension or wildcard is a folder: "src" means "src/**/*".
		name := path.Base(pattern)
		namesFiles := name != "**" && name != "." && strings.ContainsAny(name, "*.")
		if namesFiles {
			return lang.Glob(path.Dir(pattern), folder)
		}
		return lang.Glob(path.Join(pattern, "**"), folder)
	})
}

func isWithin(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

// nearestConfig returns the settings for a folder's sources: those of the nearest
// project, or of one that it refers to if that takes the folder in.
func nearestConfig(r lang.Reader, folder string) (project string, nearest *config) {
	for project = folder; ; project = path.Dir(project) {
		for _, name := range configNames {
			c := loadConfig(r, path.Join(project, name))
			if c != nil {
				return project, c.settingsFor(r, folder)
			}
		}
		if project == "." {
			return project, nil
		}
	}
}

// settingsFor chooses between a project and those that it refers to. A tsconfig.json
// often only lists references, and leaves the options to a tsconfig.app.json.
func (c *config) settingsFor(r lang.Reader, folder string) *config {
	hasAliases := c.paths != nil || c.baseURL != ""
	if c.covers(folder) && hasAliases {
		return c
	}
	for _, reference := range c.references {
		other := loadConfig(r, reference)
		if other == nil || !other.covers(folder) {
			continue
		}
		losesPaths := c.paths != nil && other.paths == nil
		if !losesPaths {
			return other
		}
	}
	return c
}

// The keys of folderSettings.
const (
	projectKey = "project"
	// outerKey holds the folder of the next project out, if that takes the folder in too.
	outerKey    = "outer"
	includeKey  = "include"
	baseURLKey  = "baseUrl"
	patternsKey = "patterns"
	// aliasPrefix and a pattern make the key of its targets.
	aliasPrefix = "="
)

// folderSettings holds what the nearest tsconfig.json says about imports in a folder.
var folderSettings = &lang.Catalog{Build: func(r lang.Reader, folder string) map[string][]string {
	project, c := nearestConfig(r, folder)
	settings := map[string][]string{projectKey: {project}}
	if c == nil {
		return settings
	}
	settings[includeKey] = c.include
	if project != "." {
		outer, around := nearestConfig(r, path.Dir(project))
		if around != nil && around.covers(folder) {
			settings[outerKey] = []string{outer}
		}
	}
	base := c.pathsBase
	if c.baseURL != "" {
		base = c.baseURL
		settings[baseURLKey] = []string{c.baseURL}
	}
	for pattern, targets := range c.paths {
		settings[patternsKey] = append(settings[patternsKey], pattern)
		for _, target := range targets {
			settings[aliasPrefix+pattern] = append(settings[aliasPrefix+pattern], c.locate(base, target))
		}
	}
	slices.Sort(settings[patternsKey])
	return settings
}}

// projectsOf returns the folders of the projects that a folder's sources belong to, the nearest first.
func projectsOf(r lang.Reader, folder string) []string {
	return slices.Concat(r.Find(folderSettings, folder, projectKey), r.Find(folderSettings, folder, outerKey))
}

// bestPattern returns the pattern that matches a name exactly, or else with the most
// before its star, and what the star stands for.
func bestPattern(patterns []string, name string) (best, star string) {
	longest := -1
	for _, pattern := range patterns {
		prefix, suffix, hasStar := strings.Cut(pattern, "*")
		if !hasStar && pattern == name {
			return pattern, ""
		}
		matches := hasStar && len(name) >= len(prefix)+len(suffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, suffix)
		if !matches {
			continue
		}
		winsTie := len(prefix) == longest && len(pattern) > len(best)
		if len(prefix) > longest || winsTie {
			best = pattern
			star = name[len(prefix) : len(name)-len(suffix)]
			longest = len(prefix)
		}
	}
	return best, star
}

// substituteStar returns the path that a target of `paths` means. The compiler allows it one star.
func substituteStar(target, star string) string {
	return path.Clean(strings.Replace(target, "*", star, 1))
}

// aliasedFile finds a specifier through `paths` and `baseUrl`.
func aliasedFile(r lang.Reader, folder, specifier string) string {
	patterns := r.Find(folderSettings, folder, patternsKey)
	pattern, star := bestPattern(patterns, specifier)
	if pattern != "" {
		for _, target := range r.Find(folderSettings, folder, aliasPrefix+pattern) {
			if file := fileOrFolder(r, substituteStar(target, star)); file != "" {
				return file
			}
		}
	}
	base := r.Find(folderSettings, folder, baseURLKey)
	if len(base) > 0 && !path.IsAbs(specifier) {
		return fileOrFolder(r, path.Join(base[0], specifier))
	}
	return ""
}
