package hook

import (
	"cmp"
	"math"
	"slices"

	"xfile/internal/front/hook/preedit"
	"xfile/internal/query/related"
)

var (
	pathNames = []string{"file_path", "filePath", "path", "absolute_path"}
	// The tools of Claude Code and Cursor come first, then those of Gemini CLI, OpenCode and VS Code.
	readTools  = []string{"Read", "ReadFile", "read_file", "read"}
	editTools  = []string{"Edit", "MultiEdit", "StrReplace", "replace", "edit", "replace_string_in_file", "multi_replace_string_in_file"}
	writeTools = []string{"Write", "write_file", "write", "create_file"}
)

func (e *Event) parseTool(tool string, input, response fields) {
	switch {
	case response["error"] != nil:
	case slices.Contains(readTools, tool):
		e.read, e.lines = input.text(pathNames...), linesRead(input, response.object("file"))
	case tool == "apply_patch":
		e.edits = preedit.Patch(input.text("command", "input", "patchText"))
	case slices.Contains(editTools, tool), slices.Contains(writeTools, tool):
		e.parseEdits(tool, input, response)
	}
}

// pageLines is how many lines the clients give for a read without a limit.
const pageLines = 2000

func linesRead(input, returned fields) related.Lines {
	first := cmp.Or(returned.number("startLine"), input.number("offset", "start_line", "startLine"), 1)
	if count := cmp.Or(returned.number("numLines"), input.number("limit")); count > 0 {
		return related.Lines{First: first, Last: min(first+count-1, math.MaxInt32)}
	}
	return related.Lines{First: first, Last: cmp.Or(input.number("end_line", "endLine"), min(first+pageLines-1, math.MaxInt32))}
}

// parseEdits takes the best evidence of the earlier text that a client gives: the text itself, what was replaced, or neither.
func (e *Event) parseEdits(tool string, input, response fields) {
	path := input.text(pathNames...)
	original := cmp.Or(response.text("originalFile"), response.object("returnDisplay").text("originalContent"))
	if original != "" {
		e.edits = []preedit.Edit{{Path: path, Original: &original}}
		return
	}
	e.addReplacement(path, input)
	for _, item := range slices.Concat(input.list("edits"), input.list("replacements")) {
		step, _ := item.(map[string]any)
		e.addReplacement(path, step)
	}
	if len(e.edits) == 0 {
		e.edits = []preedit.Edit{writeOf(path, tool, input, response)}
	}
}

// addReplacement adds one step of an edit to the file that it names, or else to that at path.
func (e *Event) addReplacement(path string, step fields) {
	r := preedit.Replacement{Old: step.text("old_string", "oldString"), New: step.text("new_string", "newString")}
	if r.Old == "" {
		return
	}
	file := cmp.Or(step.text(pathNames...), path)
	i := slices.IndexFunc(e.edits, func(edit preedit.Edit) bool { return edit.Path == file })
	if i < 0 {
		e.edits = append(e.edits, preedit.Edit{Path: file, Replacements: []preedit.Replacement{r}})
		return
	}
	e.edits[i].Replacements = append(e.edits[i].Replacements, r)
}

// writeOf describes an edit that has no replacements.
func writeOf(path, tool string, input, response fields) preedit.Edit {
	// Replacing the empty text is another way to write a file.
	isWhole := slices.Contains(writeTools, tool) || input["old_string"] == "" || input["oldString"] == ""
	edit := preedit.Edit{
		Path:    path,
		IsWhole: isWhole && response.text("type") != "update",
		IsNew:   response.text("type") == "create" || response.object("returnDisplay")["isNewFile"] == true,
	}
	if response["originalFile"] == "" && !edit.IsNew { // it was there, and empty
		edit.Original = new("")
	}
	return edit
}
