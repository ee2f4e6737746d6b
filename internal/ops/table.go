// Package ops declares every operation once: its name, set, description, effect and
// typed input. One dispatcher checks arguments, limits results and recovers from panics,
// so that the fronts only decode, call and encode.
package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"xfile/internal/fault"
	"xfile/internal/text"
	"xfile/internal/tokens"
	"xfile/internal/workspace"
)

// MaxResultTokens is the most that any result to an agent takes.
const MaxResultTokens = 15000

// Effect is what an operation does to the user's data. Caches do not count.
type Effect uint8

// The effects, mildest first.
const (
	Reads Effect = iota
	Writes
	Destroys
)

// Operation is one thing that xfile can be asked to do.
type Operation struct {
	Name, Title, Description string
	// Set is the MCP tool set that lists it. Without one, it is only for the command line.
	Set    string
	Effect Effect
	// Prominent operations should be visible to a model without a search for tools.
	Prominent  bool
	Parameters []Parameter

	input reflect.Type
	run   func(context.Context, *Call, any) (any, error)
}

// define ties an operation to its function, which returns a string or a record.
func define[In, Out any](op Operation, run func(context.Context, *Call, In) (Out, error)) *Operation {
	op.input = reflect.TypeFor[In]()
	op.Parameters = parametersOf(op.input)
	op.run = func(ctx context.Context, call *Call, input any) (any, error) { return run(ctx, call, input.(In)) }
	return &op
}

var table = []*Operation{readWithContext, queryRelationships, findSymbol, exportGraph, indexCheckout}

// Sets returns the names of the MCP tool sets.
func Sets() (sets []string) {
	for _, op := range table {
		if op.Set != "" && !slices.Contains(sets, op.Set) {
			sets = append(sets, op.Set)
		}
	}
	return sets
}

// DefaultSets are listed unless the user chooses others.
var DefaultSets = []string{"code"}

// ParseSets reads a comma-separated list of sets, or "all".
func ParseSets(list string) (sets []string, err error) {
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		switch name = strings.TrimSpace(name); {
		case name == "all":
			sets = append(sets, Sets()...)
		case slices.Contains(Sets(), name):
			sets = append(sets, name)
		default:
			return nil, fmt.Errorf("there is no tool set %q: choose from %s, or all", name, strings.Join(Sets(), ", "))
		}
	}
	return sets, nil
}

// InSets returns the operations of some tool sets.
func InSets(sets []string) []*Operation {
	return slices.DeleteFunc(slices.Clone(table), func(op *Operation) bool { return !slices.Contains(sets, op.Set) })
}

// Named returns an operation, or nil.
func Named(name string) *Operation {
	if i := slices.IndexFunc(table, func(op *Operation) bool { return op.Name == name }); i >= 0 {
		return table[i]
	}
	return nil
}

// Client is the other end of one connection.
type Client struct {
	Access *workspace.Access
	// told holds the notes that are given once a connection.
	told sync.Map
}

// Call is one use of an operation.
type Call struct {
	*Client
	// Output is set for a caller that takes results of any size. Operations may write to it.
	Output io.Writer
	// Progress, if set, hears how indexing goes.
	Progress func(done, total int)
}

// Run checks the arguments, which are a JSON object, and returns the result as text. Its
// error is always a *fault.Error.
func (op *Operation) Run(ctx context.Context, call *Call, arguments []byte) (result string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("%s failed: %v\n%s", op.Name, cause, debug.Stack())
			err = fmt.Errorf("%s failed: %v", op.Name, cause)
		}
		if err != nil {
			err = fault.From(err)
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
	result, isText := output.(string)
	if !isText {
		result = Encode(output)
	}
	// Text results have counted for themselves.
	if !isText && !call.fits(result) {
		return "", fault.New(fault.ResponseSizeExceeded, "the result of %s is over %d tokens", op.Name, MaxResultTokens).
			Suggest("Ask for less at a time.")
	}
	return result, nil
}

func (c *Call) fits(result string) bool {
	return c.Output != nil || tokens.Fits(result, MaxResultTokens)
}

// Encode returns a record as compact JSON, with <, > and & as they are.
func Encode(record any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(record); err != nil {
		panic(err) // records are plain data
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// shown makes a user's value safe to repeat in a message.
func shown(value string) string { return text.Shorten(value, 200) }

// largestThatFits returns the most items, up to count, for which a record fits in a result.
func (c *Call) largestThatFits(count int, record func(items int) any) int {
	fitting := min(count, MaxResultTokens/8) // no item is smaller
	if c.Output != nil {
		return count
	}
	for fitting > 1 {
		size := Encode(record(fitting))
		if len(size) <= MaxResultTokens {
			break
		}
		taken := tokens.Count(size)
		if taken <= MaxResultTokens {
			break
		}
		fitting = min(fitting-1, fitting*MaxResultTokens/taken*97/100)
	}
	return fitting
}
