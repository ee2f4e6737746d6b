package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"runtime/debug"

	"xfile/internal/base/fault"
)

// Run checks the arguments, which are a JSON object, and returns the result as text. Its error is always a *fault.Error.
func (op *Operation) Run(ctx context.Context, call *Call, arguments []byte) (string, error) {
	result, err := op.dispatch(ctx, call, arguments)
	call.recordUse(op, arguments, err != nil)
	if err != nil {
		return "", fault.From(err)
	}
	return result, nil
}

func (op *Operation) dispatch(ctx context.Context, call *Call, arguments []byte) (result string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // one call must not end the process that all clients share
			log.Printf("%s failed: %v\n%s", op.Name, cause, debug.Stack())
			err = fmt.Errorf("%s failed: %v", op.Name, cause)
		}
	}()
	input, err := op.decode(arguments)
	if err != nil {
		return "", err
	}
	output, err := op.run(ctx, call, input)
	if err != nil {
		return "", err
	}
	if text, isText := output.(string); isText { // a text has counted its tokens itself
		return text, nil
	}
	return call.limit(op, output)
}

// recordUse counts only agents' calls as uses of a tool. A person's call about tasks only marks the project as used.
func (c *Call) recordUse(op *Operation, arguments []byte, failed bool) {
	if !c.isFromAgent() {
		if c.projectPath != "" && op.Set != "code" {
			c.Tasks.RecordUse(c.projectPath, "", false)
		}
		return
	}
	if c.projectPath == "" {
		c.projectPath = c.intendedProject(op, arguments)
	}
	if c.projectPath != "" {
		c.Tasks.RecordUse(c.projectPath, op.Name, failed)
	}
}

// intendedProject is for a call that has not got as far as its project, as when its other arguments were refused.
func (c *Call) intendedProject(op *Operation, arguments []byte) (path string) {
	if op.parameter("workspace_path") != nil {
		var in inProject
		_ = json.Unmarshal(arguments, &in)
		path, _, _ = c.caller().Identify(context.Background(), in.project())
		return path
	}
	roots, _ := c.Access.Roots()
	if len(roots) == 0 {
		return ""
	}
	return roots[0].Project
}
