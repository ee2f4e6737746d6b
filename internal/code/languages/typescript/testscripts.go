package typescript

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"xfile/internal/code/lang"
)

// invocation is a runner as a script starts it. A script itself is no good for running one file: it may
// watch for changes, name every test, or go on to another program. Its words are quoted for a shell.
type invocation struct {
	runner             *runner
	environment, flags []string
}

// scriptsFor returns the names of the scripts that may run a file, the likeliest first.
func (p testPackage) scriptsFor(file string) []string {
	rank := func(script string) int {
		switch {
		case isNamedIn(script, file):
			return 0
		case script == "test":
			return 1
		case script == "test:unit":
			return 2
		}
		return 3
	}
	scripts := slices.Sorted(maps.Keys(p.Scripts))
	scripts = slices.DeleteFunc(scripts, func(script string) bool {
		return !strings.Contains(script, "test") && !strings.Contains(script, "e2e")
	})
	slices.SortStableFunc(scripts, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return scripts
}

// isNamedIn reports a script for one kind of test, such as test:e2e, whose kind is a word of a file's path.
func isNamedIn(script, file string) bool {
	kind := strings.TrimPrefix(script, "test:")
	stem := strings.TrimSuffix(file, path.Ext(file))
	words := strings.FieldsFunc(stem, func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return kind != "test" && slices.Contains(words, kind)
}

// maxScriptDepth stops scripts that run each other.
const maxScriptDepth = 3

// invocationsIn returns the runners that a script starts, itself or through other scripts.
func (p testPackage) invocationsIn(script string, depth int) (found []invocation) {
	if depth > maxScriptDepth {
		return nil
	}
	for _, words := range splitCommands(p.Scripts[script]) {
		if other := p.scriptRunBy(words); other != "" && other != script {
			found = append(found, p.invocationsIn(other, depth+1)...)
		} else if call, ok := parseInvocation(words); ok {
			found = append(found, call)
		}
	}
	return found
}

// scriptRunBy returns the name in `npm run NAME` and its like, or "".
func (p testPackage) scriptRunBy(words []string) string {
	isManager := slices.ContainsFunc(packageManagers, func(m packageManager) bool { return m.name == words[0] })
	if !isManager || len(words) < 2 {
		return ""
	}
	if words[0] == "bun" && words[1] == "test" { // bun's own runner, not the script "test"
		return ""
	}
	name := words[1]
	if name == "run" && len(words) > 2 {
		name = words[2]
	}
	if p.Scripts[name] == "" {
		return ""
	}
	return name
}

var (
	shellToken = regexp.MustCompile(`[;&|]+|(?:"[^"]*"|'[^']*'|[^\s;&|"'])+`)
	quotedPart = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	assignment = regexp.MustCompile(`^([A-Za-z_]\w*)=(.*)$`)
)

// splitCommands returns the words of each simple command of a script, without their quotes.
func splitCommands(script string) [][]string {
	commands := [][]string{nil}
	for _, token := range shellToken.FindAllString(script, -1) {
		if strings.Trim(token, ";&|") == "" {
			commands = append(commands, nil)
			continue
		}
		last := len(commands) - 1
		commands[last] = append(commands[last], quotedPart.ReplaceAllString(token, "$1$2"))
	}
	return slices.DeleteFunc(commands, func(words []string) bool { return len(words) == 0 })
}

// parseInvocation finds a runner in a command, behind any variables and wrappers such as cross-env and c8.
func parseInvocation(words []string) (call invocation, found bool) {
	var nodeOptions []string
	for i, word := range words {
		if variable := assignment.FindStringSubmatch(word); variable != nil {
			// What the script's shell would expand cannot be known here.
			if !strings.ContainsAny(word, "$`") {
				call.environment = append(call.environment, variable[1]+"="+lang.Quote(variable[2]))
			}
			continue
		}
		if isExperimental(word) { // as in node --experimental-vm-modules node_modules/jest/bin/jest.js
			nodeOptions = append(nodeOptions, word)
		}
		arguments := words[i+1:]
		call.runner = runnerStartedBy(word, arguments)
		if call.runner == nil {
			continue
		}
		if len(nodeOptions) > 0 {
			call.environment = append(call.environment, "NODE_OPTIONS="+lang.Quote(strings.Join(nodeOptions, " ")))
		}
		call.flags = call.runner.neededFlags(arguments)
		return call, true
	}
	return invocation{}, false
}

func isExperimental(flag string) bool {
	return strings.HasPrefix(flag, "--experimental-") && !strings.Contains(flag, "coverage")
}

func runnerStartedBy(word string, arguments []string) *runner {
	program := strings.TrimSuffix(path.Base(word), ".js")
	for _, candidate := range runners {
		hasArgument := candidate.argument == "" || slices.Contains(arguments, candidate.argument)
		if candidate.program == program && hasArgument {
			return candidate
		}
	}
	return nil
}

// neededFlags keeps the flags that set tests up, and drops those that choose, watch or report them.
func (r *runner) neededFlags(arguments []string) (flags []string) {
	takesValue, isSwitch := lang.Words(r.valueFlags), lang.Words(r.switches)
	for i, argument := range arguments {
		name, _, hasValue := strings.Cut(argument, "=")
		switch {
		case takesValue(name) && !hasValue && i+1 < len(arguments):
			flags = append(flags, name, lang.Quote(arguments[i+1]))
		case takesValue(name) && hasValue, isSwitch(name), isExperimental(name):
			flags = append(flags, lang.Quote(argument))
		}
	}
	return flags
}
