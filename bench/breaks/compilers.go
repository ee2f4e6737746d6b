package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
)

func relative(folder, absolute string) string {
	path, _ := filepath.Rel(folder, absolute) // both are absolute
	return filepath.ToSlash(path)
}

// goTypes uses the checker behind `go vet`. Unlike that command, it goes on to the packages that import one with errors.
func goTypes(folder string) (compilation, error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Dir: folder, Tests: true}, "./...")
	if err != nil {
		return compilation{}, err
	}
	if len(loaded) == 0 {
		return compilation{}, errors.New("go finds no packages in the folder; it needs a go.mod")
	}
	result := compilation{files: map[string]bool{}}
	for _, p := range loaded {
		for _, file := range p.GoFiles {
			result.files[relative(folder, file)] = true
		}
		for _, e := range p.TypeErrors {
			at := e.Fset.Position(e.Pos)
			// An import or variable that an edit leaves unused is no use of it, and a tab starts a note on the error before.
			if strings.Contains(e.Msg, "and not used") || strings.HasPrefix(e.Msg, "\t") {
				continue
			}
			first := e.Fset.Position(startOfCall(p, e.Pos)).Line
			result.errors = append(result.errors, diagnostic{relative(folder, at.Filename), first, at.Line, e.Msg, e.Msg})
		}
	}
	return result, nil
}

// startOfCall returns where a function is named, if a position is the end of its call. A missing argument is reported there.
func startOfCall(p *packages.Package, position token.Pos) token.Pos {
	for _, file := range p.Syntax {
		if position < file.FileStart || position > file.FileEnd {
			continue
		}
		enclosing, _ := astutil.PathEnclosingInterval(file, position, position+1)
		for _, node := range enclosing {
			if call, ok := node.(*ast.CallExpr); ok && call.Rparen == position {
				return call.Lparen
			}
		}
	}
	return position
}

// output runs a compiler, which exits with an error of its own whenever the code has one.
func output(folder, program string, arguments ...string) ([]byte, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return nil, fmt.Errorf("%w; install it with npm, or name it with its flag", err)
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	var complaints strings.Builder
	command := exec.Command(path, arguments...)
	command.Dir, command.Stderr = folder, &complaints
	out, err := command.Output()
	if err != nil && len(out) == 0 {
		return nil, fmt.Errorf("%s: %w\n%s", program, err, complaints.String())
	}
	return out, nil
}

func pyright(program string) compiler {
	return func(folder string) (compilation, error) {
		out, err := output(folder, program, "--outputjson", "--level", "error")
		if err != nil {
			return compilation{}, err
		}
		var report struct {
			GeneralDiagnostics []struct {
				File, Severity, Message, Rule string
				Range                         struct{ Start, End struct{ Line int } }
			}
		}
		if err := json.Unmarshal(out, &report); err != nil {
			return compilation{}, fmt.Errorf("pyright printed no report: %w", err)
		}
		var result compilation
		for _, d := range report.GeneralDiagnostics {
			if d.Severity == "error" {
				first, last := d.Range.Start.Line+1, d.Range.End.Line+1
				result.errors = append(result.errors, diagnostic{relative(folder, d.File), first, last, d.Rule, d.Message})
			}
		}
		return result, nil
	}
}

// plainTSConfig is for a folder that has none. Without noImplicitAny, one missing name does not fault each callback that it typed.
const plainTSConfig = `{"compilerOptions": {"target": "es2022", "module": "preserve", "moduleResolution": "bundler", "jsx": "preserve",
	"strict": true, "noImplicitAny": false, "skipLibCheck": true, "allowImportingTsExtensions": true, "allowJs": %[1]t, "checkJs": %[1]t}}`

// An error goes on in indented lines.
var tscError = regexp.MustCompile(`(?m)^(?:(.+)\((\d+),\d+\): )?error TS(\d+): (.*(?:\n .*)*)`)

// isSyntaxError knows the commonest of the parser's codes. The checker has others below 2000.
func isSyntaxError(code string) bool {
	return slices.Contains(strings.Fields("1002 1003 1005 1068 1109 1128 1131 1136 1434"), code)
}

func tsc(program string, checksJavaScript bool) compiler {
	return func(folder string) (compilation, error) {
		config := filepath.Join(folder, "tsconfig.json")
		if _, err := os.Stat(config); err != nil {
			if err := os.WriteFile(config, fmt.Appendf(nil, plainTSConfig, checksJavaScript), 0o644); err != nil {
				return compilation{}, err
			}
		}
		out, err := output(folder, program, "--noEmit", "--pretty", "false", "--listFiles", "-p", ".")
		if err != nil {
			return compilation{}, err
		}
		result := compilation{files: map[string]bool{}}
		for line := range strings.Lines(string(out)) {
			if file := strings.TrimSpace(line); filepath.IsAbs(file) {
				result.files[relative(folder, file)] = true
			}
		}
		for _, match := range tscError.FindAllStringSubmatch(string(out), -1) {
			file, code, message := match[1], match[3], match[4]
			// After any of these, tsc checks no types.
			if file == "" || file == "tsconfig.json" || isSyntaxError(code) {
				return compilation{}, fmt.Errorf("tsc stops at %s; if an edit caused that, try another -seed", match[0])
			}
			line, _ := strconv.Atoi(match[2])
			result.errors = append(result.errors, diagnostic{file, line, line, code, message})
		}
		return result, nil
	}
}
