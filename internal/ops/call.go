package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"slices"
	"sync"

	"xfile/internal/base/fault"
	"xfile/internal/base/userconfig"
	"xfile/internal/checkout/workspace"
	"xfile/internal/query/changes"
	"xfile/internal/work/pins"
	"xfile/tasks"
)

// Client is the other end of one connection.
type Client struct {
	Access *workspace.Access
	Tasks  *tasks.Registry
	// Background is shared by all the clients of a process.
	Background *changes.Background
	// Home is the folder whose project a call means if it names none. It is empty unless the user has chosen one.
	Home string
	// Env is the client's environment, if it may start programs.
	Env userconfig.Env
	// Attempt is the id of the one that the client works in, if any.
	Attempt string

	// told holds the notes that are given once a connection.
	told sync.Map
}

// Call is one use of an operation.
type Call struct {
	*Client
	// Author is who the history says made a change.
	Author string
	// Output is set for a caller that takes results of any size, which an agent does not.
	// Operations may write to it, and read from Input.
	Output io.Writer
	Input  io.Reader
	// Progress, if set, hears how indexing goes.
	Progress func(done, total int)
	// Editor is set for a caller that has buffers of its own.
	Editor pins.Code

	// projectPath is set once the call is known to be about a project.
	projectPath string
}

// Run checks the arguments, which are a JSON object, and returns the result as text. Its
// error is always a *fault.Error.
func (op *Operation) Run(ctx context.Context, call *Call, arguments []byte) (result string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("%s failed: %v\n%s", op.Name, cause, debug.Stack())
			err = fmt.Errorf("%s failed: %v", op.Name, cause)
		}
		if call.recordUse(op, arguments, err != nil); err != nil {
			err = fault.From(err)
		}
	}()
	input, err := op.decode(arguments)
	if err != nil {
		return "", err
	}
	output, err := op.run(ctx, call, input)
	if text, isText := output.(string); err != nil || isText { // a text has counted its tokens itself
		return text, err
	}
	return call.limit(op, output)
}

// recordUse counts only agents' calls as uses of a tool.
func (c *Call) recordUse(op *Operation, arguments []byte, failed bool) {
	if c.Output != nil {
		if c.projectPath != "" && op.Set != "code" {
			c.Tasks.RecordUse(c.projectPath, "", false)
		}
		return
	}
	if c.projectPath == "" && slices.Contains(op.names(), "workspace_path") { // its other arguments were refused
		var named inProject
		_ = json.Unmarshal(arguments, &named)
		c.projectPath, _, _ = c.identify(context.Background(), named)
	} else if roots, _ := c.Access.Roots(); c.projectPath == "" && len(roots) > 0 {
		c.projectPath = roots[0].Project
	}
	if c.projectPath != "" {
		c.Tasks.RecordUse(c.projectPath, op.Name, failed)
	}
}
