package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestIgnoredFoldersCostNoWatches(t *testing.T) {
	files := map[string]string{".gitignore": "/out/\n", "build/tool.py": "", "env/pyvenv.cfg": ""}
	for i := range 50 {
		for _, folder := range []string{"node_modules", "out", "env"} {
			files[fmt.Sprintf("%s/p%d/x.py", folder, i)] = ""
		}
	}
	s := sandboxOf(t, files)
	s.agent()
	equal(t, s.indexed().Files, 1)
	if runtime.GOOS == "linux" {
		// The root, build, and env itself, in case it stops being an environment.
		eventually(t, 3, func() int { return s.indexed().Watches })
	}
}

func TestHugeFilesAreNeverHeldInMemory(t *testing.T) {
	s := newChatbot(t)
	for _, name := range []string{"package-lock.json", "bundle.min.js"} {
		s.write(name, strings.Repeat("var a=1;", 50<<20/8))
	}
	a := s.agent()
	a.read("bot.py")
	s.indexed()
	before := peakMemory(t, s.status().PID)
	s.write("package-lock.json", strings.Repeat("var b=2;", 50<<20/8))
	s.write("bundle.min.js", strings.Repeat("var b=2;", 50<<20/8))
	a.users("retry_with_backoff")
	for _, name := range []string{"package-lock.json", "bundle.min.js"} {
		contains(t, a.call("read_with_context", object{"filepath": name, "token_budget": 0}), "(lines 1-1 of 1)", "[line cut: ")
	}
	if grown := peakMemory(t, s.status().PID) - before; grown > 40<<10 {
		t.Errorf("the process grew by %d kB", grown)
	}
}

// peakMemory returns kB, or 0 on a system without /proc.
func peakMemory(t *testing.T, pid int) (size int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
		_, err := fmt.Sscan(rest, &size)
		must(t, err)
	}
	return size
}

func TestOddFolderNamesAndLinksWork(t *testing.T) {
	s := newSandbox(t, "")
	project := s.repository("我的 项目 #1", map[string]string{
		"源 码/lib.py": "def work(): pass\n", "源 码/app.py": "from lib import work\nwork()\n"})
	project.symlink("源 码/loop", "..")
	project.symlink("self.py", "self.py")
	s.symlink("../alias", project.root)
	alias := s.at(s.path("../alias"))
	equal(t, alias.editor().definition("源 码/app.py", "work()"), []string{"源 码/lib.py:1"})
	a := alias.agent()
	contains(t, a.read(alias.path("源 码/app.py")), "源 码/lib.py\n  1: def work()")
	equal(t, a.users("work"), []string{"import 源 码/app.py:1", "call 源 码/app.py:2"})
	a.fails("UNREADABLE", "read_with_context", object{"filepath": "self.py"})
	equal(t, project.status().protocols(), []string{"lsp", "mcp"})
}

func TestAPipeWithASourceNameBlocksNothing(t *testing.T) {
	s := newSandbox(t, "-- app.py --\nimport x\nx.f()\n")
	equal(t, s.run(requireTool(t, "mkfifo"), "x.py").code, 0)
	a := s.agent()
	contains(t, a.read("app.py"), "x.f()")
	contains(t, a.fails("INVALID_ARGUMENT", "read_with_context", object{"filepath": "x.py"}).Error.Message, "not a regular file")
	equal(t, s.indexed().Files, 1)
}

func utf16File(order binary.AppendByteOrder, text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func latin1(text string) string { return strings.ReplaceAll(text, "é", "\xe9") }

func TestEveryEncodingGivesTheSamePlacesAndText(t *testing.T) {
	const library = "# first\nx = 'é'; y = 2\ndef brew(kind='café'):\n    \"\"\"Un café.\"\"\"\n"
	s := newSandbox(t, "-- app.py --\nimport lib\nlib.brew(lib.y)\n")
	a, e := s.agent(), s.editor()
	answers := func(content string) []string {
		s.write("lib.py", content)
		_, lines, _ := strings.Cut(strings.TrimSuffix(a.read("lib.py"), contextHeading+"Used by: app.py\n"), "\n2\t")
		return []string{strings.TrimSpace(lines), blockOf(a.read("app.py")), string(e.result("textDocument/definition", e.at("app.py", "lib.^y")))}
	}
	answers("")
	clean := answers(library)
	contains(t, clean[1], "3: def brew(kind='café')  # Un café.")
	contains(t, clean[2], `"start":{"line":1,"character":9}`)
	for name, content := range map[string]string{
		"Latin-1":       latin1(library),
		"a coding line": strings.NewReplacer("# first", "# coding: cp437", "é", "\x82").Replace(library),
		"a BOM":         "\ufeff" + library,
		"CRLF":          strings.ReplaceAll(library, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(library, "\n", "\r"),
		"UTF-16LE":      utf16File(binary.LittleEndian, strings.ReplaceAll(library, "\n", "\r\n")),
		"UTF-16BE":      utf16File(binary.BigEndian, library),
	} {
		if diff := difference(answers(content), clean); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestEmojiBeforeTheCursorMoveNothing(t *testing.T) {
	s := newSandbox(t, "-- lib.py --\n'🎉'; a = 1; b = 2\n-- app.py --\nfrom lib import a, b\nprint('🎉🎉🎉', a,b)\n")
	for encoding, column := range map[string]int{"utf-16": 13, "utf-8": 15} {
		e := s.editor(object{"capabilities": object{"general": object{"positionEncodings": []string{encoding}}}})
		equal(t, e.capabilities["positionEncoding"], any(encoding))
		e.open("app.py")
		e.replace("app.py", "a,b)", "a,  b)")
		found := decode[[]location](t, e.result("textDocument/definition", e.at("app.py", "b)")))
		equal(t, found, []location{{s.uri("lib.py"), span{position{0, column}, position{0, column + 1}}}})
	}
}

func TestADamagedCacheIsRebuilt(t *testing.T) {
	s := newChatbot(t)
	want := s.xfile("export")
	cache := s.at(s.home + "/cache/facts")
	entries, err := os.ReadDir(cache.root)
	must(t, err)
	for _, entry := range entries {
		cache.write(entry.Name(), strings.Repeat("damage", 2000))
	}
	equal(t, s.xfile("export"), want)
	equal(t, xfileJSON[struct{ Parsed int }](s, "index").Parsed, 0)
}

func TestUTF16WithoutAByteOrderMarkIsRefusedByName(t *testing.T) {
	const reason = "UTF-16 without a byte order mark"
	unmarked := func(text string) string { return utf16File(binary.LittleEndian, text)[2:] }
	s := newSandbox(t, "-- lib.py --\ndef f(): ...\n-- lib.ts --\nexport function g() {}\n")
	s.write("app.py", unmarked("from lib import f\nf()\n"))
	s.write("tsconfig.json", unmarked("{}"))
	s.git("add", "-A")
	s.git("commit", "-qm", "Add files that no compiler reads")
	refuses := func(file string, arguments ...string) {
		t.Helper()
		result := s.run("xfile", arguments...)
		for line := range strings.Lines(result.stdout + result.stderr) {
			if strings.Contains(line, file) && strings.Contains(line, reason) {
				return
			}
		}
		t.Errorf("xfile %v does not refuse %s:\n%s%s", arguments, file, result.stdout, result.stderr)
	}
	refuses("app.py", "read", "app.py")
	refuses("app.py", "index")

	s.write("lib.py", "")
	refuses("app.py", "check")
	s.write("app.py", "")
	refuses("app.py", "check") // now it is the committed version that cannot be read
	s.write("lib.ts", "export {}\n")
	refuses("tsconfig.json", "check")

	s.write("tasks.jsonl", unmarked(`{"id": "a-1", "title": "One"}`))
	refuses("tasks.jsonl", "task", "import", "tasks.jsonl")
	s.write(settingsFile, unmarked("context_token_limit: 60\n"))
	refuses(settingsFile, "read", "lib.py")
}
