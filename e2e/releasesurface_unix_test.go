//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// surface is what some commands offer: for each subject, such as "tool get_task", the facts that users may rely on.
type surface map[string]map[string]bool

// surface finds out what the sandbox's commands offer, by using them. source is the folder that they were built from.
// It leaves the sandbox with the data that a recording keeps.
func (s *sandbox) surface(source string) surface {
	s.t.Helper()
	all := surface{}
	all.addGoAPI(s.t, source)
	all.addConstantNames(s, source)
	for _, command := range []string{"xfile", "xfile mcp", "xfile-mcp", "xfile-lsp"} { // help does not list the second
		all.addCommand(s, command)
	}
	all.addTools(s)
	all.addRoutes(s)
	all.addSettings(s)
	s.useEverything(all)
	return all
}

func (all surface) add(subject string, facts ...string) {
	if all[subject] == nil {
		all[subject] = map[string]bool{}
	}
	for _, fact := range facts {
		all[subject][fact] = true
	}
}

func (all surface) without(other surface) surface {
	rest := surface{}
	for subject, facts := range all {
		for fact := range facts {
			if !other[subject][fact] {
				rest.add(subject, fact)
			}
		}
	}
	return rest
}

// String gives each subject a line, with its facts indented below it.
func (all surface) String() string {
	var text strings.Builder
	for _, subject := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintln(&text, subject)
		for _, fact := range slices.Sorted(maps.Keys(all[subject])) {
			fmt.Fprintf(&text, "\t%s\n", fact)
		}
	}
	return text.String()
}

func parseSurface(text string) surface {
	all, subject := surface{}, ""
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "\t") {
			all.add(subject, strings.TrimSpace(line))
		} else {
			subject = strings.TrimSpace(line)
		}
	}
	return all
}

// The parts of a command's help.
var (
	subcommandsInHelp = regexp.MustCompile(`Available Commands:\n((?:  .*\n)+)`)
	aliasesInHelp     = regexp.MustCompile(`Aliases:\n  (.*)`)
	flagInHelp        = regexp.MustCompile(`(?m)^  (?:(-\w),|   ) (--[\w-]+)( \S)?`)
)

// addCommand adds a command such as "xfile task", with its aliases, flags and subcommands.
func (all surface) addCommand(s *sandbox, command string) {
	s.t.Helper()
	words := strings.Fields(command)
	help := s.run(words[0], append(words[1:], "--help")...).stdout
	subject := "command " + command
	for _, aliases := range aliasesInHelp.FindAllStringSubmatch(help, 1) {
		for alias := range strings.SplitSeq(aliases[1], ", ") {
			all.add(subject, "named "+alias)
		}
	}
	for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
		short, long, takesValue := flag[1], flag[2], flag[3] != ""
		if takesValue {
			long += " VALUE"
		}
		all.add(subject, "flag "+long)
		if short != "" {
			all.add(subject, "flag "+short+" for "+long)
		}
	}
	for _, subcommands := range subcommandsInHelp.FindAllStringSubmatch(help, 1) {
		for line := range strings.Lines(subcommands[1]) {
			all.addCommand(s, command+" "+strings.Fields(line)[0])
		}
	}
}

func (all surface) addTools(s *sandbox) {
	s.t.Helper()
	for _, tool := range s.agent().tools() {
		all.add("tool "+tool.Name, "is listed by default")
	}
	for _, set := range []string{"code", "tasks", "planning", "entities", "admin", "attempts"} {
		for _, tool := range s.agent("--tools", set).tools() {
			input := decode[*openapi3.Schema](s.t, encode(s.t, tool.InputSchema))
			all.add("tool "+tool.Name, "is in the set "+set)
			all.add("tool "+tool.Name, inputFacts(input)...)
		}
	}
}

// addRoutes goes by the board's own description, which other tests compare with its real answers.
func (all surface) addRoutes(s *sandbox) {
	s.t.Helper()
	b := s.board()
	defer b.stop()
	api, err := openapi3.NewLoader().LoadFromData([]byte(b.expect(http.StatusOK, "GET /api/openapi.json", "")))
	must(s.t, err)
	for path, item := range api.Paths.Map() {
		for method, operation := range item.Operations() {
			all.add("route "+method+" "+path, routeFacts(operation)...)
		}
	}
	refusal := api.Components.Responses["Refusal"].Value.Content.Get("application/json").Schema.Value
	all.add("route that refuses", schemaFacts("result", refusal, nil)...)
}

func routeFacts(operation *openapi3.Operation) (facts []string) {
	parameters := openapi3.NewObjectSchema()
	for _, parameter := range operation.Parameters {
		parameters.WithPropertyRef(parameter.Value.Name, parameter.Value.Schema)
		if parameter.Value.Required {
			parameters.Required = append(parameters.Required, parameter.Value.Name)
		}
	}
	facts = inputFacts(parameters)
	if body := operation.RequestBody; body != nil {
		facts = append(facts, inputFacts(body.Value.Content.Get("application/json").Schema.Value)...)
	}
	for status, response := range operation.Responses.Map() {
		if status == "default" {
			continue
		}
		for mediaType, content := range response.Value.Content {
			facts = append(facts, "answers "+status+" "+mediaType)
			facts = append(facts, schemaFacts("result", content.Schema.Value, nil)...)
		}
	}
	return facts
}

// inputFacts describes an object of arguments. An argument may become optional, but not required.
func inputFacts(input *openapi3.Schema) (facts []string) {
	for name, argument := range input.Properties {
		facts = append(facts, schemaFacts("argument "+name, argument.Value, nil)...)
		if !slices.Contains(input.Required, name) {
			facts = append(facts, "argument "+name+" is optional")
		}
	}
	return facts
}

// schemaFacts names each field by its path, since the names of schemas are in no message.
// enclosing has the schemas on that path: a task's subtasks are tasks again.
func schemaFacts(path string, schema *openapi3.Schema, enclosing []*openapi3.Schema) (facts []string) {
	for _, typ := range schema.Type.Slice() {
		facts = append(facts, path+": "+typ)
	}
	if slices.Contains(enclosing, schema) {
		return facts
	}
	for _, value := range schema.Enum {
		facts = append(facts, fmt.Sprint(path, " may be ", value))
	}
	parts := map[string]*openapi3.SchemaRef{path + "[]": schema.Items, path + ".*": schema.AdditionalProperties.Schema}
	for name, property := range schema.Properties {
		parts[path+"."+name] = property
	}
	if len(schema.AllOf) > 0 { // a reference that may be null
		parts[path] = schema.AllOf[0]
	}
	for partPath, part := range parts {
		if part != nil {
			facts = append(facts, schemaFacts(partPath, part.Value, append(slices.Clip(enclosing), schema))...)
		}
	}
	return facts
}

// repositorySettings has a line for each key that any release has had.
const repositorySettings = `enable_context_injection: true
context_token_limit: 800
cache_expiry_minutes: 5
ignore_patterns: [generated/]
source_roots: [web]
storage_format: auto
storage_format: sqlite
storage_format: json
storage_format: memory
warn_on_wildcards: true
suppress_warnings: [plugins/]
suppress_dynamic_dispatch_warnings: true
suppress_monkey_patching_warnings: true
suppress_exec_eval_warnings: true
suppress_decorator_warnings: true
suppress_metaclass_warnings: true
suppress_circular_import_warnings: true
enable_injection_logging: false
enable_warning_logging: false
enable_stop_hook: false`

// addSettings adds those that draw no complaint. The keys of config.yml are in the recorded home folder.
func (all surface) addSettings(s *sandbox) {
	s.t.Helper()
	a := s.agent()
	isAccepted := func(setting string) bool {
		s.write(settingsFile, setting+"\n")
		defer s.remove(settingsFile)
		return !strings.Contains(a.read("cart.py"), settingsFile)
	}
	if isAccepted("no_such_key: true") {
		s.t.Error("an unknown key draws no complaint, so the known ones cannot be told from it")
	}
	for setting := range strings.SplitSeq(repositorySettings, "\n") {
		if isAccepted(setting) {
			all.add("settings", setting)
		}
	}
}

// addConstantNames adds the environment variables and error codes: names such as XFILE_HOME and NOT_FOUND
// that the docs give, and that start a string in the code. Other tests check what each does.
func (all surface) addConstantNames(s *sandbox, source string) {
	s.t.Helper()
	inCode := constantNamesIn(s, `"`, ".go", filepath.Join(source, "internal"))
	for name := range constantNamesIn(s, `\b`, ".md", filepath.Join(source, "docs")) {
		if inCode[name] {
			all.add("variables and error codes", name)
		}
	}
}

// constantNamesIn searches a folder's files of one type, tests aside, for the names that follow a pattern.
func constantNamesIn(s *sandbox, before, extension, folder string) map[string]bool {
	s.t.Helper()
	pattern, names := regexp.MustCompile(before+`([A-Z]+(?:_[A-Z]+)+)\b`), map[string]bool{}
	must(s.t, fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, err error) error {
		isOfTests := strings.HasSuffix(file, "_test.go") || strings.HasPrefix(file, "fixture/")
		if err != nil || isOfTests || filepath.Ext(file) != extension {
			return err
		}
		for _, match := range pattern.FindAllStringSubmatch(s.read(filepath.Join(folder, file)), -1) {
			names[match[1]] = true
		}
		return nil
	}))
	return names
}
