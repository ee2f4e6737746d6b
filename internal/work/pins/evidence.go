package pins

import (
	"encoding/json"
	"slices"

	"xfile/graph"
	"xfile/tasks"
)

// evidence is an anchor's Evidence. It is stored, so its JSON and its hashes must stay as they are,
// and a field that is added must do no harm by being absent.
type evidence struct {
	// Size is that of the text behind the fingerprint.
	Size   int    `json:"size,omitempty"`
	Sketch hashes `json:"sketch,omitempty"`
	// Before and After are the names of the declarations next to it, and empty at an end.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Callers are path::Qualified.name of some code that used it.
	Callers []string `json:"callers,omitempty"`
	// Lookalikes resembled it while it was still there, and so cannot be what it became.
	Lookalikes hashes `json:"rivals,omitempty"`
	// Duplicates are the lookalikes that could pass for it if they moved.
	Duplicates hashes `json:"twins,omitempty"`
	// AlsoUsed is what its callers used besides it. Their using those now says nothing.
	AlsoUsed hashes `json:"peers,omitempty"`
	// Redeclarations are the fingerprints of the other declarations of its name in its file.
	Redeclarations hashes `json:"doubles,omitempty"`
	// Unchecked is set if there was no index to look for lookalikes in.
	Unchecked bool `json:"unchecked,omitempty"`

	// Namespace is the declaration's. Older anchors lack it, and then any will do.
	Namespace graph.Namespace `json:"namespace,omitempty"`
	// Namesakes has the namespaces of the other symbols that had its qualified name.
	Namesakes []graph.Namespace `json:"namesakes,omitempty"`

	// For a link to lines outside any declaration: the first, how many follow, and the hash of its text.
	Line     int    `json:"line,omitempty"`
	More     int    `json:"more,omitempty"`
	LineHash uint32 `json:"line_hash,omitempty"`
	// Context is the hash of the lines around the first, and Repeats is set if others had its text.
	Context uint32 `json:"context,omitempty"`
	Repeats bool   `json:"repeats,omitempty"`
}

func evidenceOf(anchor tasks.Anchor) (e evidence) {
	_ = json.Unmarshal([]byte(anchor.Evidence), &e) // what cannot be read proves nothing
	return e
}

func (e evidence) String() string {
	encoded, _ := json.Marshal(e) // it is plain data
	return string(encoded)
}

// NameOf returns the unique name that an anchor's declaration had.
func NameOf(anchor tasks.Anchor) string {
	if e := evidenceOf(anchor); len(e.Namesakes) > 0 {
		return graph.JoinName(anchor.Name, e.Namespace)
	}
	return anchor.Name
}

// keyOf is how evidence names a symbol. It has no namespace, so it stays the same when a namesake comes or goes.
func keyOf(symbol *graph.Symbol) string {
	if symbol.IsModule() {
		return symbol.Path
	}
	return symbol.Path + "::" + symbol.QualifiedName
}

// isInNamespace reports a symbol in the namespace that the declaration had, as far as that is known.
func (e evidence) isInNamespace(symbol *graph.Symbol) bool {
	return e.Namespace == "" || e.Namespace == symbol.Namespace()
}

// mayBeNamesake reports a symbol that could be taken for the declaration only by confusing two namespaces, as
// a class's run method could for its static run. Without a namesake then or now, a declaration may change its namespace.
func (e evidence) mayBeNamesake(symbol *graph.Symbol) bool {
	if e.isInNamespace(symbol) {
		return false
	}
	return slices.Contains(e.Namesakes, symbol.Namespace()) || slices.ContainsFunc(symbol.Namesakes(), e.isInNamespace)
}
