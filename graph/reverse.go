package graph

import (
	"path"
	"strings"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
)

// Edges are kept with the file that they start in. This file follows them backwards.

// user is a file that has edges into another.
type user struct {
	// file is its position in Index.files.
	file int32
	// target is the number by which its edges know the other file.
	target int32
}

// findUsers returns the users of each file, by the file's id.
func (x *Index) findUsers() [][]user {
	var counts []int
	total := 0
	for _, r := range x.results {
		for _, t := range r.targets {
			if missing := int(t.id) + 1 - len(counts); missing > 0 {
				counts = append(counts, make([]int, missing)...)
			}
			counts[t.id]++
		}
		total += len(r.targets)
	}
	// This is done again after every edit, so all the lists share one allocation.
	users := make([][]user, len(counts))
	room := make([]user, total)
	for id, count := range counts {
		users[id] = room[:0:count]
		room = room[count:]
	}
	for i, r := range x.results {
		for _, t := range r.targets {
			users[t.id] = append(users[t.id], user{file: int32(i), target: t.dependency})
		}
	}
	return users
}

func (x *Index) usersOfFile(path string) []user {
	id, isKnown := x.snapshot.knownID(sourceKey(path))
	if !isKnown || int(id) >= len(x.users()) {
		return nil
	}
	return x.users()[id]
}

// Users lists every edge to a symbol, its own file's included. For a module, it lists other
// files' uses of anything in it. UsersOf gives the whole answer to "who uses this".
func (x *Index) Users(symbol *Symbol) []Relationship {
	var uses []Relationship
	x.eachUse(symbol, func(d *describer, i int) { uses = append(uses, d.relationship(d.edges[i])) })
	sortByPlace(uses)
	return uses
}

// eachUse visits the edges to a symbol, each by its file and its position there.
func (x *Index) eachUse(symbol *Symbol, visit func(d *describer, edge int)) {
	for _, user := range x.usersOfFile(symbol.Path) {
		d := describe(x.results[user.file])
		for i, e := range d.edges {
			if e.target == user.target && d.leadsTo(i, symbol) {
				visit(d, i)
			}
		}
	}
}

// leadsTo reports whether an edge into a symbol's file is a use of that symbol.
func (d *describer) leadsTo(i int, symbol *Symbol) bool {
	if symbol.IsModule() {
		return d.crossesFiles(i)
	}
	e := d.edges[i]
	return symbol.isDeclaredBy(d.targetFile(e), e.decl)
}

// Usage maps the unique names of a file's symbols to the other files that use them, sorted. Under a
// qualified name that several symbols share are the files that use any of them, and under "" those
// that use anything in the file. It must not be changed.
type Usage map[string][]string

// add relies on the files coming in order.
func (u Usage) add(name, file string) {
	files := u[name]
	if len(files) == 0 || files[len(files)-1] != file {
		u[name] = append(files, file)
	}
}

// Usage returns who uses a file and its symbols.
func (x *Index) Usage(path string) Usage {
	if known, ok := x.usage.Load(path); ok {
		return known.(Usage)
	}
	usage := Usage{}
	isCounted := map[facts.DeclID]bool{}
	for _, user := range x.usersOfFile(path) {
		if user.target == ownFile {
			continue
		}
		d := describe(x.results[user.file])
		userPath := x.files[user.file]
		clear(isCounted)
		for i, e := range d.edges {
			if e.target != user.target || isCounted[e.decl] || d.isStepping(i) {
				continue
			}
			isCounted[e.decl] = true
			used := d.targetFile(e)
			usage.add("", userPath)
			usage.add(used.QualifiedName(e.decl), userPath)
			if used.IsAmbiguous(e.decl) {
				usage.add(uniqueName(used, e.decl), userPath)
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
func (x *Index) mentions(q *Query, symbol *Symbol) []Relationship {
	var mentions []Relationship
	endings := endingsOfMentions(symbol)
	q.withEngine(func(engine *infer.Engine) {
		x.each(func(d *describer) {
			for _, id := range d.mentions {
				dotted := d.file.Text(d.file.Exprs[id].Name)
				lastName := dotted[strings.LastIndexAny(dotted, ".:")+1:]
				if !endings[lastName] {
					continue
				}
				file, decl := engine.Mentioned(d.file, dotted)
				if file == nil || file.Path != symbol.Path {
					continue
				}
				// A string names no namespace, so it may mean any symbol of that name.
				if symbol.IsModule() || file.QualifiedName(decl) == symbol.QualifiedName {
					start, end := d.file.Span(id)
					mentions = append(mentions, d.use(Mention, start, end, newSymbol(file, decl)))
				}
			}
		})
	})
	sortByPlace(mentions)
	return mentions
}

// endingsOfMentions returns the names that a mention of a symbol can end in. Only such strings are worth resolving.
func endingsOfMentions(symbol *Symbol) map[string]bool {
	endings := map[string]bool{symbol.Name: true}
	if !symbol.IsModule() {
		return endings
	}
	stem := strings.TrimSuffix(path.Base(symbol.Path), path.Ext(symbol.Path))
	endings[stem] = true
	endings[path.Base(path.Dir(symbol.Path))] = true // the file may stand for its folder
	for id := range symbol.file.Outline() {
		endings[symbol.file.Name(id)] = true
	}
	return endings
}
