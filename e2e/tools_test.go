package e2e

import (
	"testing"
)

func TestTheToolListSuitsEveryClient(t *testing.T) {
	s := newChatbot(t)
	if size := len(s.rawAgent().result("tools/list", nil)); size >= 14000 {
		t.Errorf("the default list takes %d bytes", size)
	}
	a := s.agent("--tools", "all")
	instructions := a.session.InitializeResult().Instructions
	if contains(t, instructions, "read_with_context", "grep"); len(instructions) > 2048 {
		t.Errorf("the instructions take %d bytes", len(instructions))
	}
	for _, tool := range a.tools() {
		schema := encode(t, tool.InputSchema)
		lacks(t, schema, "$ref", "anyOf", `"type":[`)
		for name, property := range decode[struct{ Properties map[string]object }](t, schema).Properties {
			if property["type"] == nil || property["type"] == "array" && property["items"] == nil {
				t.Errorf("%s.%s has the schema %v", tool.Name, name, property)
			}
		}
		if tool.Description == "" || tool.OutputSchema != nil || tool.Annotations == nil {
			t.Errorf("%s is listed as %s", tool.Name, encode(t, tool))
		}
	}
}
