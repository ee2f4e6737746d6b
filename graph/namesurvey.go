package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/lang"
)

// nameSurvey is what a whole checkout does with one name, whatever it means in each place.
// It is evidence of whether the name could exist where resolution does not find it.
type nameSurvey struct {
	// isMember is set if some type declares it. owners holds the names of the types and namespaces that do.
	isMember bool
	owners   map[string]bool
	// exporters are the files that declare it at their top level, for others to import.
	exporters []*lang.File
	// isAddedToModule is set if a file adds it to another module, as `declare module "a" { … }` does.
	isAddedToModule bool
	// isAssigned is set if it is assigned on some object whose declaration of it is unknown.
	isAssigned bool
	// filesReading counts the files that read it from an object, and filesUsingUnbound those that use
	// it without declaring or importing it.
	filesReading, filesUsingUnbound int
	// isInUntouchedFile is set if a file that the edits have not touched does one of those, or imports a module of that name.
	isInUntouchedFile bool
}

// isOnlyInEdits reports a member that nothing declares or assigns, and that only the edited files read.
func (s *nameSurvey) isOnlyInEdits() bool {
	return !s.isMember && !s.isAssigned && !s.isInUntouchedFile
}

// survey searches the checkout after the edits for a name.
func (c *comparer) survey(name string) *nameSurvey {
	if known, ok := c.surveys.Load(name); ok {
		return known.(*nameSurvey)
	}
	s := &nameSurvey{owners: map[string]bool{}}
	c.index.each(func(d *describer) {
		if d.mayName(name) {
			s.addDeclarations(d.file, name)
			s.addUses(d, name, c.isChanged(d.file.Path))
		}
	})
	c.surveys.Store(name, s)
	return s
}

func (s *nameSurvey) addDeclarations(f *lang.File, name string) {
	for i := range f.Decls {
		d, id := &f.Decls[i], facts.DeclID(i)
		if f.Name(id) != name || d.Kind == facts.KindImport {
			continue
		}
		parent := &f.Decls[d.Parent]
		switch {
		case d.Kind == facts.KindField || d.Kind == facts.KindMethod || parent.Kind.HasInstances():
			s.isMember = true
			s.addOwner(f.Name(d.Parent))
		case parent.Kind == facts.KindNamespace && parent.Name == 0:
			s.isAddedToModule = true
		case parent.Kind == facts.KindNamespace:
			s.addOwner(f.Name(d.Parent))
		case d.Parent == facts.Module && d.First == id:
			isExported := f.Lookup(facts.Module, name) != 0
			if isExported && !declaresGlobal(f, name) {
				s.exporters = append(s.exporters, f)
			}
		}
	}
}

func (s *nameSurvey) addOwner(name string) {
	if name != "" {
		s.owners[name] = true
	}
}

// declaresGlobal reports a name of a file that other files see without an import.
func declaresGlobal(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.ExprList(f.Globals), func(id facts.ExprID) bool { return f.Text(f.Exprs[id].Name) == name })
}

func (s *nameSurvey) addUses(d *describer, name string, isChanged bool) {
	var isRead, isUnbound, isImported bool
	for i := range d.file.Exprs {
		x := &d.file.Exprs[i]
		if x.Role == facts.NoRole || d.file.Text(x.Name) != name {
			continue
		}
		switch {
		case x.Op == facts.OpMember:
			isRead = true
		case x.Op == facts.OpImport:
			isImported = true
		case x.Op == facts.OpName && x.A == 0:
			isUnbound = true
		}
		if x.Role == facts.Written && !s.isAssigned {
			s.isAssigned = !d.hasEdge(facts.ExprID(i))
		}
	}
	if isRead {
		s.filesReading++
	}
	if isUnbound {
		s.filesUsingUnbound++
	}
	if !isChanged && (isRead || isUnbound || isImported) {
		s.isInUntouchedFile = true
	}
}
