package graph

import (
	"embed"

	"xfile/internal/code/lang"
	"xfile/internal/code/languages"
)

// TestCommand returns a shell command, for the checkout's root, that runs the tests around a declaration
// of a test file, with the runner and package manager of its project. If the declaration is no test itself,
// that is its class, file or package. It returns "" for a file that only supports tests.
func (q *Query) TestCommand(path, qualifiedName string) string {
	file := q.reader.whole(path)
	if file == nil {
		return ""
	}
	qualifiedName, _ = SplitName(qualifiedName) // runners know nothing of namespaces
	test := lang.Test{Path: path, Name: qualifiedName}
	if file.Skipped == 0 {
		test.File = file
	}
	return file.Language.TestCommand(q.reader, test)
}

// RunnableTest is Query.TestCommand for a caller that has no snapshot. It goes by the names alone,
// and assumes the language's usual runner.
func RunnableTest(path, qualifiedName string) string {
	language, _ := languages.For(path)
	if language == nil {
		return ""
	}
	nothing := newReader(New(FromFS(embed.FS{}), Options{}))
	return language.TestCommand(nothing, lang.Test{Path: path, Name: qualifiedName})
}
