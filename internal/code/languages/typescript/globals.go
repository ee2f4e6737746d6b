package typescript

import (
	"iter"
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// globalNames lists the declaration files of a project by the global names that they
// declare. A name of the platform's own gets additionPrefix, since they only add to it.
// Under modulePrefix alone are the patterns in `declare module "*.svg"`.
var globalNames = &lang.Catalog{Build: func(r lang.Reader, project string) map[string][]string {
	files := map[string][]string{}
	add := func(candidate string) {
		if !strings.HasSuffix(candidate, ".d.ts") {
			return
		}
		file := r.Source(candidate)
		if file == nil {
			return
		}
		for _, global := range file.ExprList(file.Globals) {
			name := strings.Clone(file.Text(file.Exprs[global].Name))
			if platformNames(name) {
				name = additionPrefix + name
			}
			if pattern, ok := strings.CutPrefix(name, modulePrefix); ok && strings.Contains(pattern, "*") {
				files[modulePrefix] = append(files[modulePrefix], pattern)
			}
			if !slices.Contains(files[name], file.Path) {
				files[name] = append(files[name], file.Path)
			}
		}
	}
	walkFolders(r, project, func(folder string, entries []lang.Entry) bool {
		if folder != project && slices.ContainsFunc(entries, func(e lang.Entry) bool { return slices.Contains(configNames, e.Name) }) {
			return false
		}
		for _, entry := range entries {
			add(path.Join(folder, entry.Name))
		}
		return true
	})
	for _, included := range r.Find(folderSettings, project, includeKey) {
		add(included)
	}
	return files
}}

// describedModule returns the global name of the project's own description of a module, or "". found
// is what Import made of the specifier. A source outranks a description, which is often generated from it.
func describedModule(r lang.Reader, from *lang.File, specifier string, found lang.Module) string {
	switch {
	case from.Builtin, len(found.Files) > 0 && !strings.HasSuffix(found.Files[0], ".d.ts"):
		return ""
	case len(found.Files) > 0:
		if entry := r.Source(found.Files[0]); entry == nil || r.Export(entry, modulePrefix+specifier) == 0 {
			return ""
		}
	}
	for _, project := range projectsOf(r, path.Dir(from.Path)) {
		if len(r.Find(globalNames, project, modulePrefix+specifier)) > 0 {
			return modulePrefix + specifier
		}
		if pattern, _ := bestPattern(r.Find(globalNames, project, modulePrefix), specifier); pattern != "" {
			return modulePrefix + pattern
		}
	}
	return ""
}

var platformNames = lang.Words(`Array ArrayConstructor ReadonlyArray Object ObjectConstructor Function String Number Boolean Symbol
	SymbolConstructor Date RegExp Error ErrorConstructor Promise PromiseConstructor Map Set WeakMap WeakSet JSON Math Intl Iterator
	Window Document Element HTMLElement Node Event Navigator Request Response Headers Body Console ImportMeta
	WindowEventMap DocumentEventMap HTMLElementTagNameMap HTMLElementEventMap window document console navigator fetch`)

// windowMembers spares the search for what every browser has.
var windowMembers = lang.Words(`addEventListener alert atob blur btoa caches cancelAnimationFrame cancelIdleCallback clearInterval
	clearTimeout close closed confirm console crypto customElements devicePixelRatio dispatchEvent document event fetch focus
	frameElement frames getComputedStyle getSelection history indexedDB innerHeight innerWidth isSecureContext localStorage location
	matchMedia name navigator onbeforeunload onerror onload onmessage onpopstate onresize onscroll onunload open opener origin
	outerHeight outerWidth pageXOffset pageYOffset parent performance postMessage print prompt queueMicrotask removeEventListener
	requestAnimationFrame requestIdleCallback screen screenX screenY scroll scrollBy scrollTo scrollX scrollY self sessionStorage
	setInterval setTimeout structuredClone top visualViewport window`)

// importedFiles lists, under "", the files of the project that a file imports.
var importedFiles = &lang.Catalog{Build: func(r lang.Reader, file string) map[string][]string {
	var files []string
	if f := r.Source(file); f != nil {
		f.Alternatives(r.Export(f, importsKey), func(_ exprID, list *facts.Expr) {
			for _, id := range f.ExprList(facts.List(list.B)) {
				files = append(files, f.Language.Import(r, f, f.Text(f.Exprs[id].Name)).Files...)
			}
		})
	}
	return map[string][]string{"": files}
}}

// maxImportSearch bounds how many files are read to find what one of them adds to Window.
const maxImportSearch = 200

// globalAugmentations finds what the project adds to the platform's types, as in `interface Window { … }`.
type globalAugmentations struct{}

// Find implements infer.Extensions. Any module may add to a global type, but to look at them all
// would mean parsing the repository.
func (globalAugmentations) Find(e *infer.Engine, from *lang.File, extended *infer.Type, member string) iter.Seq[infer.Extension] {
	if extended.Kind != infer.External || extended.Module != nil || from.Builtin {
		return nil
	}
	name, isGlobal := strings.CutPrefix(extended.Text, builtins+".")
	if !isGlobal || !platformNames(name) {
		return nil
	}
	return func(yield func(infer.Extension) bool) {
		for candidate := range augmentingFiles(e.Reader(), from, name, member) {
			f := e.Reader().Source(candidate)
			if f != nil && declaresGlobal(f, name) && !yield(infer.Extension{File: f, Export: name}) {
				return
			}
		}
	}
}

func declaresGlobal(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.ExprList(f.Globals), func(id facts.ExprID) bool { return f.Text(f.Exprs[id].Name) == name })
}

// augmentingFiles yields the file itself, the project's declaration files and, for Window, the nearest of the files that it imports.
func augmentingFiles(r lang.Reader, from *lang.File, name, member string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !yield(from.Path) {
			return
		}
		for _, project := range projectsOf(r, path.Dir(from.Path)) {
			for _, file := range r.Find(globalNames, project, additionPrefix+name) {
				if !yield(file) {
					return
				}
			}
		}
		if name == "Window" && !windowMembers(member) {
			nearestImports(r, from.Path)(yield)
		}
	}
}

// nearestImports yields the files that one imports, breadth first.
func nearestImports(r lang.Reader, start string) iter.Seq[string] {
	return func(yield func(string) bool) {
		queue := []string{start}
		for i := 0; i < len(queue); i++ {
			for _, imported := range r.Find(importedFiles, queue[i], "") {
				if slices.Contains(queue, imported) {
					continue
				}
				if !yield(imported) || len(queue) == maxImportSearch {
					return
				}
				queue = append(queue, imported)
			}
		}
	}
}
