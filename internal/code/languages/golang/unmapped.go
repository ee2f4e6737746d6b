package golang

import (
	"path"
	"slices"

	"xfile/internal/code/lang"
)

// unmappedModule implements lang.EditRules.UnmappedModule. Go downloads only what go.mod requires.
func unmappedModule(r lang.Reader, from *lang.File, specifier string) lang.Certainty {
	_, own := nearest(r, path.Dir(from.Path), "go.mod", goMod)
	switch {
	case own == nil:
		return lang.Probable
	case slices.ContainsFunc(own.required, func(module string) bool { return isUnder(specifier, module) }):
		return lang.Unfounded
	}
	return lang.Certain
}
