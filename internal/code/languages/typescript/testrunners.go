package typescript

import (
	"regexp"
	"strings"

	"xfile/internal/code/lang"
)

// runner is a program that runs tests.
type runner struct {
	// A script starts it with the program and, if one is needed, an argument.
	program, argument string
	// command runs it once, without watching for changes.
	command string
	// fileFlag goes before the file, unless spell gives the word for that.
	fileFlag string
	spell    func(file string) string
	// valueFlags and switches are the flags of a script that a single file needs too.
	valueFlags, switches string

	// The signs of it: a package's dependency, the start of a settings file's name, and a module that tests import.
	dependency, settings, module string

	// isInstalledApart is set if it does not come from the package manager.
	isInstalledApart bool
	drivesBrowser    bool
}

const (
	nodeValueFlags = "--import --require -r --loader --experimental-loader --conditions -C --env-file"
	jestValueFlags = "--config -c --env --rootDir --testEnvironment --testTimeout"
)

var (
	playwright = &runner{program: "playwright", argument: "test", command: "playwright test", spell: asPattern, valueFlags: "--config -c",
		dependency: "@playwright/test", settings: "playwright.config.", module: "@playwright/test", drivesBrowser: true}
	cypress = &runner{program: "cypress", command: "cypress run", fileFlag: "--spec", valueFlags: "--config-file", switches: "--component",
		dependency: "cypress", drivesBrowser: true}
	angular = &runner{program: "ng", argument: "test", command: "ng test", fileFlag: "--watch=false --include",
		valueFlags: "--browsers --configuration --karma-config", settings: "angular.json"}
	nodeTest = &runner{program: "node", argument: "--test", command: "node --test", valueFlags: nodeValueFlags,
		module: "node:test", isInstalledApart: true}
	// tsx is node's runner for TypeScript.
	tsxTest = &runner{program: "tsx", argument: "--test", command: "tsx --test", valueFlags: nodeValueFlags + " --tsconfig",
		module: "node:test"}
)

// runners are in the order in which they are assumed, if no script names one.
var runners = []*runner{
	{program: "react-scripts", argument: "test", command: "react-scripts test --watchAll=false", fileFlag: "--runTestsByPath",
		valueFlags: jestValueFlags, dependency: "react-scripts", module: "@jest/globals"},
	{program: "craco", argument: "test", command: "craco test --watchAll=false", fileFlag: "--runTestsByPath",
		valueFlags: jestValueFlags, module: "@jest/globals"},
	vitest,
	jest,
	angular,
	{program: "mocha", command: "mocha", valueFlags: nodeValueFlags + " --config --file --ui -u --timeout -t", switches: "--exit",
		dependency: "mocha", settings: ".mocharc.", module: "mocha"},
	{program: "ava", command: "ava", valueFlags: "--config", dependency: "ava", module: "ava"},
	{program: "jasmine", command: "jasmine", valueFlags: "--config --require --helper", dependency: "jasmine"},
	// To bun, a word without ./ is a filter.
	{program: "bun", argument: "test", command: "bun test", spell: func(file string) string { return "./" + file },
		valueFlags: "--preload --timeout", settings: "bunfig.toml", module: "bun:test", isInstalledApart: true},
	nodeTest,
	tsxTest,
	playwright,
	cypress,
}

var (
	vitest = &runner{program: "vitest", command: "vitest run", valueFlags: "--config -c --root -r --mode --environment --project",
		switches: "--globals --dom", dependency: "vitest", settings: "vitest.config.", module: "vitest"}
	jest = &runner{program: "jest", command: "jest", fileFlag: "--runTestsByPath", valueFlags: jestValueFlags, switches: "--forceExit",
		dependency: "jest", settings: "jest.config.", module: "@jest/globals"}
)

// asPattern is for a runner that takes a regular expression. A dot matches itself as it is.
func asPattern(file string) string { return strings.ReplaceAll(regexp.QuoteMeta(file), `\.`, ".") }

// selecting returns the words that make the runner take one file.
func (r *runner) selecting(file string) []string {
	if r.spell != nil {
		file = r.spell(file)
	}
	return append(strings.Fields(r.fileFlag), lang.ShellWord(file))
}

// runs reports whether the runner can take the tests that were written for another, as tsx does node's.
func (r *runner) runs(other *runner) bool {
	return r == other || other != nil && r.module != "" && r.module == other.module
}

// runnerOfFile returns the runner that a test shows it was written for, or nil.
func runnerOfFile(test lang.Test) *runner {
	if strings.Contains(test.Path, ".cy.") {
		return cypress
	}
	if test.Imports(jest.module) {
		return jest // and not one of the programs that wrap it
	}
	for _, candidate := range runners {
		if candidate.module != "" && test.Imports(candidate.module) {
			return candidate
		}
	}
	return nil
}
