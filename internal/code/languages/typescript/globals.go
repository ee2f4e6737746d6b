package typescript

import (
	"path"
	"slices"
	"strings"

	"xfile/internal/code/facts"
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
			if platformNames[name] {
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

// described implements lang.Rules.Described. A source of the project outranks a description,
// which is often generated from it.
func described(r lang.Reader, from *lang.File, specifier string, found lang.Module) string {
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

var platformNames = wordSet(`Array ArrayConstructor ReadonlyArray Object ObjectConstructor Function String Number Boolean Symbol
	SymbolConstructor Date RegExp Error ErrorConstructor Promise PromiseConstructor Map Set WeakMap WeakSet JSON Math Intl Iterator
	Window Document Element HTMLElement Node Event Navigator Request Response Headers Body Console ImportMeta
	WindowEventMap DocumentEventMap HTMLElementTagNameMap HTMLElementEventMap window document console navigator fetch`)

// windowMembers spares the search for what every browser has.
var windowMembers = wordSet(`addEventListener alert atob blur btoa caches cancelAnimationFrame cancelIdleCallback clearInterval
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

// additions implements lang.Rules.Additions. Any module may add to a global type, but to look
// at them all would mean parsing the repository. It looks at the file itself, at the project's
// declaration files and, for Window, at the nearest of the files that it imports.
func additions(r lang.Reader, from *lang.File, external, member string, visit func(*lang.File, string) bool) {
	name, isGlobal := strings.CutPrefix(external, "globalThis.")
	if !isGlobal || from.Builtin || !platformNames[name] {
		return
	}
	adds := func(candidate string) bool {
		f := r.Source(candidate)
		return f != nil && slices.ContainsFunc(f.ExprList(f.Globals), func(id exprID) bool { return f.Text(f.Exprs[id].Name) == name }) && visit(f, name)
	}
	if adds(from.Path) {
		return
	}
	for _, project := range projectsOf(r, path.Dir(from.Path)) {
		if slices.ContainsFunc(r.Find(globalNames, project, additionPrefix+name), adds) {
			return
		}
	}
	if name != "Window" || windowMembers[member] {
		return
	}
	queue, seen := []string{from.Path}, map[string]bool{from.Path: true}
	for i := 0; i < len(queue); i++ {
		for _, imported := range r.Find(importedFiles, queue[i], "") {
			if !seen[imported] {
				if adds(imported) || len(queue) == maxImportSearch {
					return
				}
				queue, seen[imported] = append(queue, imported), true
			}
		}
	}
}
