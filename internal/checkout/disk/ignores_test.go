package disk_test

import (
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xfile/internal/checkout/disk"
	"xfile/internal/checkout/repo"
	"xfile/internal/fixture"
)

func listAll(t *testing.T, tree *disk.Tree, folder string) (files []string) {
	t.Helper()
	entries, err := tree.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if child := path.Join(folder, entry.Name); entry.IsDir {
			files = append(files, listAll(t, tree, child)...)
		} else {
			files = append(files, child)
		}
	}
	return files
}

var (
	names = []string{"a.py", "ab.py", "B.py", "a b", "trailing ", "#hash", "!bang", "é.py", "[x]", "star*", "1.log", "x-y"}
	rules = []string{
		"*.py", "!a.py", "/a.py", "a?.py", "?.py", "??.py", "[a-b].py", "[!a]*.py", "[^a].py", "[[:upper:]].py", "[[:digit:]]*", "[b-a].py",
		"doc", "doc/", "/doc", "!doc", "!doc/", "doc/*", "doc/**", "doc/**/", "**/sub", "**/sub/*.py", "doc/**/a.py", "doc/*/a.py", "d**c", "**",
		"*", "!*/", "!*.py", "sub/a.py", "!sub/", "a b", `a\ b`, "trailing ", `trailing\ `, `\#hash`, "#hash", `\!bang`, "!!bang",
		`\[x]`, "[x", "[[]x]", `star\*`, "a.py/", "a.py  ", " a.py", "x[-]y", "x[]-]y", `bad\`, "/", "*.py\r", "{a,B}.py", "doc//a.py", "./a.py",
	}
)

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	project := &fixture.Project{Files: map[string]string{"doc/sub/tracked.py": ""}}
	root := project.Commit(t)
	for _, folder := range []string{".", "doc", "doc/sub", "sub", "other/doc"} {
		for _, name := range names {
			fixture.WriteFile(t, root, path.Join(folder, name), "")
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	tree := disk.NewTree(repo.Around(root)) // kept throughout, so that it must notice each change
	for round := range len(rules) + 120 {
		written := map[string]string{".gitignore": "", "doc/.gitignore": "", ".git/info/exclude": ""}
		if round < len(rules) {
			written[".gitignore"] = rules[round]
		}
		for _, file := range []string{".gitignore", "doc/.gitignore", ".git/info/exclude"} {
			for i := 0; i < 3 && round >= len(rules); i++ {
				written[file] += rules[random.IntN(len(rules))] + "\n"
			}
			fixture.WriteFile(t, root, file, written[file]+"\n")
		}
		tree.RefreshIgnores()
		want := strings.FieldsFunc(fixture.Git(t, root, "ls-files", "-zco", "--exclude-standard"), func(r rune) bool { return r == 0 })
		got := listAll(t, tree, ".")
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("with %q (-git +ours):\n%s", written, cmp.Diff(want, got))
		}
	}
}

func TestWhatIsIgnoredBesidesGitsRules(t *testing.T) {
	root := fixture.Parse(`
-- build/kept.py --
-- dist/kept.py --
-- node_modules/x/index.js --
-- env/pyvenv.cfg --
-- env/lib/site.py --
-- generated/api.py --
-- .env.local --
`).Write(t)
	tree := disk.NewTree(repo.Around(root))
	tree.SetIgnorePatterns([]string{"generated/"})
	if diff := cmp.Diff([]string{"build/kept.py", "dist/kept.py"}, listAll(t, tree, ".")); diff != "" {
		t.Error(diff)
	}
}
