package golang

import (
	"path"
	"regexp"
	"slices"

	"xfile/internal/code/lang"
)

// This file looks for signs that a package has more source than the checkout shows.

// unseenSource looks for what could add source files to a folder.
func unseenSource(c lang.Checkout, folder string) (unseen lang.Assessment, exists bool) {
	ignoresAnySource := c.IsIgnored(path.Join(folder, "a.go"))
	switch {
	case ignoresAnySource, slices.ContainsFunc(c.Unlisted(folder), isGoFile):
		return lang.FromIgnoredFile, true
	case awaitsGenerator(c, folder):
		return lang.FromBuildStep, true
	}
	return lang.NoFault, false
}

// isGeneratorInput has the endings of the files from which a tool writes Go beside them.
var isGeneratorInput = lang.Words(".proto .templ .qtpl .y .peg .rl .fbs .capnp .thrift")

// awaitsGenerator reports a folder into which a generator writes, and that lacks the output.
func awaitsGenerator(c lang.Checkout, folder string) bool {
	entries := c.List(folder)
	if len(entries) == 0 {
		return ignoresGeneratedFiles(c, folder)
	}
	expectsOutput := slices.ContainsFunc(entries, func(entry lang.Entry) bool { return isGeneratorInput(path.Ext(entry.Name)) })
	hasOutput := false
	isMissing := func(name string) bool { return c.Kind(path.Join(folder, name)) == lang.Missing }
	for _, file := range goFiles(c, folder) {
		comments, _ := c.Config(file, generatorCommentsFormat).(generatorComments)
		if slices.ContainsFunc(comments.namedFiles, isMissing) {
			return true
		}
		hasOutput = hasOutput || comments.isGenerated
		expectsOutput = expectsOutput || comments.generatesHere
	}
	return expectsOutput && !hasOutput
}

// ignoresGeneratedFiles reports a folder in which the usual outputs of generators would be ignored.
func ignoresGeneratedFiles(c lang.Checkout, folder string) bool {
	outputs := []string{"a.pb.go", "a.gen.go", "a_gen.go"}
	return slices.ContainsFunc(outputs, func(name string) bool { return c.IsIgnored(path.Join(folder, name)) })
}

// generatorComments is what a file's comments say about generated code.
type generatorComments struct {
	// isGenerated is set if the file is itself the output of a generator.
	isGenerated bool
	// generatesHere is set if one of its go:generate directives names no file in another folder.
	generatesHere bool
	// namedFiles are the files of this folder that the directives name.
	namedFiles []string
}

var (
	generatedHeader   = regexp.MustCompile(`(?m)^// Code generated .*DO NOT EDIT`)
	generateDirective = regexp.MustCompile(`(?m)^//go:generate .*`)
	goFileName        = regexp.MustCompile(`[\w./-]+\.go\b`)

	generatorCommentsFormat = &lang.Format{Parse: parseGeneratorComments}
)

func parseGeneratorComments(text []byte) any {
	comments := generatorComments{isGenerated: generatedHeader.Match(text)}
	for _, directive := range generateDirective.FindAll(text, -1) {
		writesElsewhere := false
		for _, name := range goFileName.FindAllString(string(directive), -1) {
			if path.Dir(name) == "." {
				comments.namedFiles = append(comments.namedFiles, name)
			} else {
				writesElsewhere = true
			}
		}
		if !writesElsewhere {
			comments.generatesHere = true
		}
	}
	return comments
}
