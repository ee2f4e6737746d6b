package graph

import "slices"

// ProjectFiles returns the files that say how imports resolve, such as tsconfig.json and go.mod,
// as far as the index has had to read them. They are sorted.
func (x *Index) ProjectFiles() []string {
	var files []string
	for _, in := range x.snapshot.read.all() {
		if in.kind == settingsInput {
			files = append(files, in.path)
		}
	}
	slices.Sort(files)
	return files
}

// asSettings returns an edit as a project file, whose text is its version.
func (edit *input) asSettings() *input {
	in := &input{inputKey: inputKey{kind: settingsInput, path: edit.path}, edited: true}
	if edit.text != nil {
		in.version = *edit.text
	}
	in.loaded.Store(true)
	return in
}
