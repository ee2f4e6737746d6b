package golang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// isSample reports a file that the go command passes over.
func isSample(file string) bool {
	return slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return name == "testdata" || strings.HasPrefix(name, "_")
	})
}

// missingModule implements lang.EditRules.MissingModule. Only a path under the file's own module is known to be the project's.
func missingModule(c lang.Checkout, from *lang.File, specifier string) lang.Lack {
	root, own := nearest(c, path.Dir(from.Path), "go.mod", goMod)
	if own == nil || !isUnder(specifier, own.path) {
		return lang.Lack{}
	}
	if slices.ContainsFunc(own.required, func(module string) bool { return isUnder(specifier, module) && isUnder(module, own.path) }) {
		return lang.Lack{}
	}
	folder := path.Join(root, strings.TrimPrefix(specifier, own.path))
	if len(goFiles(c, folder)) > 0 { // a command, or a package of tests or of generators
		return lang.Lack{}
	}
	if supplied := unseenSource(c, folder); supplied.Certainty != lang.Unfounded {
		return supplied
	}
	lack := lang.Lack{Certainty: lang.Certain}
	for _, entry := range c.List(path.Dir(folder)) {
		if entry.Kind == lang.Folder && entry.Name != path.Base(folder) {
			lack.Candidates = append(lack.Candidates, path.Dir(specifier)+"/"+entry.Name)
		}
	}
	return lack
}

func isUnder(specifier, module string) bool {
	return specifier == module || strings.HasPrefix(specifier, module+"/")
}

func goFiles(c lang.Checkout, folder string) (files []string) {
	for _, entry := range c.List(folder) {
		if entry.Kind == lang.RegularFile && strings.HasSuffix(entry.Name, ".go") {
			files = append(files, path.Join(folder, entry.Name))
		}
	}
	return files
}

// missingName implements lang.EditRules.MissingName.
func missingName(c lang.Checkout, from *lang.File, module *lang.Module, name string) lang.Lack {
	if module == nil { // a member of something that is no package, such as the several results of a call
		return lang.Lack{}
	}
	if conditionOf(from.Path, from.Text(from.Constraint)).isIgnored() || mayNameImport(c, from, name) {
		return lang.Lack{}
	}
	folder, lack := module.Folders[0], lang.Lack{Certainty: lang.Certain}
	files := goFiles(c, folder)
	for i, outline := range c.Outlines(files) {
		isVisible := outline.Package == module.Package && (!isTestFile(files[i]) || isTestFile(from.Path))
		if outline.Package == "" || c.Source(files[i]).Flags&facts.Damaged != 0 {
			return lang.Lack{Certainty: lang.Unseen, Supplier: files[i] + ", which could not be read in full"}
		}
		if isVisible {
			lack.Candidates = append(lack.Candidates, strings.Fields(outline.Exports)...)
		}
		if mayBeMethodOfAlias(c, files[i], outline, name) {
			return lang.Lack{}
		}
	}
	if slices.Contains(lack.Candidates, name) { // other platforms declare it
		return lang.Lack{}
	}
	if supplied := unseenSource(c, folder); supplied.Certainty != lang.Unfounded {
		return supplied
	}
	return lack
}

// mayBeMethodOfAlias reports a file that declares an alias, and on that a method like the missing Type.method.
func mayBeMethodOfAlias(c lang.Checkout, file string, outline lang.Outline, missing string) (found bool) {
	_, method, isMethod := strings.Cut(missing, ".")
	for export := range strings.FieldsSeq(outline.Exports) {
		if receiver, isNamesake := strings.CutSuffix(export, "."+method); isMethod && isNamesake {
			f := c.Source(file)
			f.Reaching(c.Export(f, receiver), func(id facts.DeclID) { found = found || f.Decls[id].Kind == facts.KindAlias })
		}
	}
	return found
}

// mayNameImport allows for a library whose package is not named after its path. The file then has
// an import that it seems not to use, which Go forbids.
func mayNameImport(c lang.Checkout, from *lang.File, name string) bool {
	qualifiers := map[string]bool{}
	for _, x := range from.Exprs {
		if x.Op == facts.OpMember && from.Exprs[x.A].Op == facts.OpName && from.Exprs[x.A].A == 0 {
			qualifiers[from.Text(from.Exprs[x.A].Name)] = true
		}
	}
	return qualifiers[name] && slices.ContainsFunc(from.ExprList(from.Unnamed), func(id facts.ExprID) bool {
		specifier := from.Text(from.Exprs[id].Name)
		return !qualifiers[likelyName(specifier)] && !Language{}.Import(c, from, specifier).InProject() ||
			path.Base(specifier) == name // as in k8s.io/api/core/v1
	})
}

// generatorInputs has the endings of the files from which a tool writes Go beside them.
var generatorInputs = lang.Words(".proto .templ .qtpl .y .peg .rl .fbs .capnp .thrift")

// unseenSource looks for what could add source files to a folder.
func unseenSource(c lang.Checkout, folder string) lang.Lack {
	isSource := func(name string) bool { return strings.HasSuffix(name, ".go") }
	if c.IsIgnored(path.Join(folder, "a.go")) || slices.ContainsFunc(c.Unlisted(folder), isSource) {
		return lang.FromIgnoredFile
	}
	var expectsOutput, hasOutput bool
	for _, entry := range c.List(folder) {
		expectsOutput = expectsOutput || generatorInputs(path.Ext(entry.Name))
	}
	for _, file := range goFiles(c, folder) {
		notes, _ := c.Config(file, generationFormat).(generation)
		hasOutput = hasOutput || notes.isGenerated
		expectsOutput = expectsOutput || notes.generatesHere
		for _, named := range notes.files {
			if c.Kind(path.Join(folder, named)) == lang.Missing {
				return lang.FromBuildStep
			}
		}
	}
	if expectsOutput && !hasOutput || len(c.List(folder)) == 0 && isGeneratedFolder(c, folder) {
		return lang.FromBuildStep
	}
	return lang.Lack{}
}

// isGeneratedFolder reports a folder that does not exist, and for which the usual outputs of generators are ignored.
func isGeneratedFolder(c lang.Checkout, folder string) bool {
	outputs := []string{"a.pb.go", "a.gen.go", "a_gen.go"}
	return slices.ContainsFunc(outputs, func(name string) bool { return c.IsIgnored(path.Join(folder, name)) })
}

// generation is what a file's comments say about generated code.
type generation struct {
	isGenerated bool
	// generatesHere is set for a directive that names no output, and files has those that the others name in this folder.
	generatesHere bool
	files         []string
}

var (
	generatedHeader   = regexp.MustCompile(`(?m)^// Code generated .*DO NOT EDIT`)
	generateDirective = regexp.MustCompile(`(?m)^//go:generate .*`)
	goFileName        = regexp.MustCompile(`[\w./-]+\.go\b`)
)

var generationFormat = &lang.Format{Parse: func(text []byte) any {
	notes := generation{isGenerated: generatedHeader.Match(text)}
	for _, directive := range generateDirective.FindAll(text, -1) {
		writesElsewhere := false
		for _, name := range goFileName.FindAllString(string(directive), -1) {
			if path.Dir(name) == "." {
				notes.files = append(notes.files, name)
			} else {
				writesElsewhere = true
			}
		}
		notes.generatesHere = notes.generatesHere || !writesElsewhere
	}
	return notes
}}
