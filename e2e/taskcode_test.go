package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A sketch spells a small project in a form that any language can be made from:
//
//	lib: first load:parse Store{open,save:write} | app: main>lib.load,lib.Store.save
//
// Files stand between bars. A function is NAME or NAME:BODY, a class lists its methods, and
// a caller lists what it calls. Bodies of different names share no text. BODY+ has one line
// more than BODY, BODY~ shares about half of its text, BODY<1 and BODY<2 are its halves,
// and the body "stub" is the same few words wherever it stands.
type dialect struct {
	name, extension, header string
	// The rest are formats. A method's gets its class, its name and its body.
	imports, function, class, method, statement, call, methodCall, stub string
}

var dialects = []dialect{
	{name: "python", extension: ".py", imports: "from %s import %s\n", function: "def %s(data):\n%s\n\n", class: "class %s:\n%s\n",
		method: "    def %[2]s(self, data):\n%[3]s\n", statement: "        %s = %s(data)\n", call: "        %s(data)\n", methodCall: "        %s().%s(data)\n",
		stub: "        raise NotImplementedError(\"this is still to do\")\n"},
	{name: "go", extension: ".go", header: "package app\n\n", function: "func %s(data any) {\n%s}\n\n", class: "type %s struct{}\n\n%s",
		method: "func (s *%s) %s(data any) {\n%s}\n\n", statement: "\t%s := %s(data)\n", call: "\t%s(data)\n", methodCall: "\t(&%s{}).%s(data)\n",
		stub: "\tpanic(errors.New(\"this is still to do\"))\n"},
	{name: "typescript", extension: ".ts", imports: "import { %[2]s } from \"./%[1]s\";\n", function: "export function %s(data: any) {\n%s}\n\n",
		class: "export class %s {\n%s}\n\n", method: "  %[2]s(data: any) {\n%[3]s  }\n", statement: "    const %s = %s(data);\n", call: "    %s(data);\n",
		methodCall: "    new %s().%s(data);\n", stub: "    throw new Error(\"this is still to do\");\n"},
}

var bodySyntax = regexp.MustCompile(`^(\w+)(.*)$`)

func (d dialect) body(spelled string) (text string) {
	parts := bodySyntax.FindStringSubmatch(spelled)
	if parts[1] == "stub" {
		return d.stub
	}
	for _, step := range map[string]string{"": "abcdef", "+": "abcdefg", "~": "abcwxy", "<1": "abc", "<2": "def"}[parts[2]] {
		text += fmt.Sprintf(d.statement, parts[1]+"_"+string(step), "do_"+parts[1]+"_"+string(step))
	}
	return text
}

func (d dialect) named(spelled string) (name, body string) {
	name, _, _ = strings.Cut(spelled, ":")
	return name, d.body(strings.TrimPrefix(spelled, name+":"))
}

// files returns the source that a sketch stands for.
func (d dialect) files(sketch string) map[string]string {
	files := map[string]string{}
	for file := range strings.SplitSeq(sketch, "|") {
		words := strings.Fields(file)
		module, code := strings.TrimSuffix(words[0], ":"), ""
		var imports []string
		for _, word := range words[1:] {
			if caller, calls, found := strings.Cut(word, ">"); found {
				body := ""
				for call := range strings.SplitSeq(calls, ",") {
					parts := strings.Split(call, ".")
					if len(parts) == 3 {
						body += fmt.Sprintf(d.methodCall, parts[1], parts[2])
					} else {
						body += fmt.Sprintf(d.call, parts[1])
					}
					if d.imports != "" && parts[0] != module {
						imports = append(imports, fmt.Sprintf(d.imports, parts[0], parts[1]))
					}
				}
				code += fmt.Sprintf(d.function, caller, body)
			} else if class, methods, found := strings.Cut(word, "{"); found {
				members := ""
				for method := range strings.SplitSeq(strings.TrimSuffix(methods, "}"), ",") {
					name, body := d.named(method)
					members += fmt.Sprintf(d.method, class, name, body)
				}
				code += fmt.Sprintf(d.class, class, members)
			} else {
				name, body := d.named(word)
				code += fmt.Sprintf(d.function, name, body)
			}
		}
		files[module+d.extension] = d.header + strings.Join(slices.Compact(imports), "") + code
	}
	return files
}
