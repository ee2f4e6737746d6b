package graph

import (
	"slices"

	"xfile/internal/code/facts"
	"xfile/internal/code/infer"
	"xfile/internal/code/lang"
)

// spellings is what a whole checkout does with one name, whatever it means in each place.
// It is evidence of whether the name could exist where resolution does not find it.
type spellings struct {
	// isMember is set if some type declares it, and owners holds the names of those types.
	isMember bool
	owners   map[string]bool
	// exported lists the files that declare it at their top level, for others to use.
	exported []*lang.File
	// isAugmented is set if a file adds it to another module.
	isAugmented bool
	// isSet is set if it is assigned on some object whose declaration of it is unknown.
	isSet bool
	// readIn counts the files that read it from an object, and unboundIn those that use it without declaring or importing it.
	readIn, unboundIn int
	// isEstablished is set if a file that the edits have not touched does one of those, or imports a module of that name.
	isEstablished bool
}

// isStranger reports a member that nothing declares or sets, and that only the edited files read.
func (s *spellings) isStranger() bool { return !s.isMember && !s.isSet && !s.isEstablished }

func (c *comparer) spellingsOf(name string) *spellings {
	if known, ok := c.spellings.Load(name); ok {
		return known.(*spellings)
	}
	s := &spellings{owners: map[string]bool{}}
	c.after.each(func(d *describer) {
		if d.file.MayName(name) {
			s.addDeclarations(d.file, name)
			s.addUses(d, name, c.isChanged(d.file.Path))
		}
	})
	c.spellings.Store(name, s)
	return s
}

func (s *spellings) addDeclarations(f *lang.File, name string) {
	for i := range f.Decls {
		d, id := &f.Decls[i], facts.DeclID(i)
		if f.Name(id) != name || d.Kind == facts.KindImport {
			continue
		}
		switch parent := &f.Decls[d.Parent]; {
		case d.Kind == facts.KindField || d.Kind == facts.KindMethod || parent.Kind.HasInstances():
			s.isMember = true
			s.owners[f.Name(d.Parent)] = parent.Name != 0
		case parent.Kind == facts.KindNamespace:
			s.isAugmented = s.isAugmented || parent.Name == 0
			s.owners[f.Name(d.Parent)] = parent.Name != 0
		case d.Parent == facts.Module && d.First == id && f.Lookup(facts.Module, name) != 0 && !isGlobal(f, name):
			s.exported = append(s.exported, f)
		}
	}
}

func isGlobal(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.ExprList(f.Globals), func(id facts.ExprID) bool { return f.Text(f.Exprs[id].Name) == name })
}

func (s *spellings) addUses(d *describer, name string, isChanged bool) {
	var isRead, isUnbound, isImported bool
	for i := range d.file.Exprs {
		x := &d.file.Exprs[i]
		if x.Role == facts.NoRole || d.file.Text(x.Name) != name {
			continue
		}
		isRead = isRead || x.Op == facts.OpMember
		isImported = isImported || x.Op == facts.OpImport
		isUnbound = isUnbound || x.Op == facts.OpName && x.A == 0
		s.isSet = s.isSet || x.Role == facts.Written && !d.hasEdge(facts.ExprID(i))
	}
	s.isEstablished = s.isEstablished || (isRead || isUnbound || isImported) && !isChanged
	if isRead {
		s.readIn++
	}
	if isUnbound {
		s.unboundIn++
	}
}

func (d *describer) hasEdge(reference facts.ExprID) bool {
	for _, e := range d.edges {
		if e.link == infer.Names && e.from == int32(reference) {
			return true
		}
	}
	return false
}
