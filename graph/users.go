package graph

import (
	"path"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// user is a position in Index.files, and the dependency of that file that is used.
type user struct{ file, target int32 }

func (x *Index) findUsers() [][]user {
	var counts []int
	total := 0
	for _, r := range x.results {
		for _, t := range r.targets {
			counts = append(counts, make([]int, max(0, int(t.id)+1-len(counts)))...)
			counts[t.id]++
		}
		total += len(r.targets)
	}
	users, room := make([][]user, len(counts)), make([]user, total)
	for id, count := range counts {
		users[id], room = room[:0:count], room[count:]
	}
	for i, r := range x.results {
		for _, t := range r.targets {
			users[t.id] = append(users[t.id], user{int32(i), t.dependency})
		}
	}
	return users
}

func (x *Index) usersOf(path string) []user {
	if id, known := x.snapshot.knownID(inputKey{kind: sourceInput, path: path}); known && int(id) < len(x.users()) {
		return x.users()[id]
	}
	return nil
}

// Users lists the uses of a symbol, its own file's included. For a module, it lists
// other files' uses of anything in it.
func (x *Index) Users(symbol *Symbol) (uses []Relationship) {
	x.eachUse(symbol, func(d *describer, i int) { uses = append(uses, d.relationship(d.edges[i])) })
	sortByPlace(uses)
	return uses
}

// eachUse visits the edges to a symbol, each by its file and its position there.
func (x *Index) eachUse(symbol *Symbol, visit func(d *describer, edge int)) {
	isModule := symbol.id == facts.Module
	for _, user := range x.usersOf(symbol.Path) {
		d := describe(x.results[user.file])
		for i, e := range d.edges {
			if e.target != user.target {
				continue
			}
			if isModule && d.crossesFiles(i) || !isModule && symbol.isDeclaredBy(d.targetFile(e), e.decl) {
				visit(d, i)
			}
		}
	}
}

// Usage maps the qualified names of a file's symbols to the other files that use them,
// sorted. Under "" are the files that use anything in it. It must not be changed.
type Usage map[string][]string

// Usage returns who uses a file and its symbols.
func (x *Index) Usage(path string) Usage {
	if known, ok := x.usage.Load(path); ok {
		return known.(Usage)
	}
	usage, seen := Usage{}, map[facts.DeclID]bool{}
	for _, user := range x.usersOf(path) {
		d, name := describe(x.results[user.file]), x.files[user.file]
		add := func(symbol string) {
			if users := usage[symbol]; len(users) == 0 || users[len(users)-1] != name {
				usage[symbol] = append(users, name)
			}
		}
		clear(seen)
		for i, e := range d.edges {
			if e.target == user.target && e.target != 0 && !seen[e.decl] && !d.isStepping(i) {
				seen[e.decl] = true
				add("")
				add(d.targetFile(e).QualifiedName(e.decl))
				add(uniqueName(d.targetFile(e), e.decl))
			}
		}
	}
	x.usage.Store(path, usage)
	return usage
}

// Mentions lists the strings that spell a symbol's whole dotted path, such as a
// settings entry or a patch target. For a module, it includes those of its symbols.
func (x *Index) Mentions(symbol *Symbol) []Relationship { return x.mentions(x.Query(), symbol) }

// mentions resolves the index's strings with a query, which may be of another snapshot.
func (x *Index) mentions(q *Query, symbol *Symbol) (mentions []Relationship) {
	names := map[string]bool{symbol.Name: true}
	if symbol.id == facts.Module {
		stem := strings.TrimSuffix(path.Base(symbol.Path), path.Ext(symbol.Path))
		names[stem], names[path.Base(path.Dir(symbol.Path))] = true, true
		for id := range symbol.file.Outline() {
			names[symbol.file.Name(id)] = true
		}
	}
	q.withEngine(func(engine *infer.Engine) {
		x.each(func(d *describer) {
			f := d.file
			for _, i := range d.mentions {
				dotted := f.Text(f.Exprs[i].Name)
				if !names[dotted[strings.LastIndexAny(dotted, ".:")+1:]] {
					continue
				}
				file, id := engine.Mentioned(f, dotted)
				if file != nil && file.Path == symbol.Path && (symbol.id == facts.Module || file.QualifiedName(id) == symbol.QualifiedName) {
					start, end := f.Span(i)
					mentions = append(mentions, d.use(Mention, start, end, newSymbol(file, id)))
				}
			}
		})
	})
	sortByPlace(mentions)
	return mentions
}
