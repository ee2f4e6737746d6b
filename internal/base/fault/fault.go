// Package fault is the error that users see, whichever front they use: what failed, on
// what, and what to do next.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code classifies a fault for programs.
type Code string

// The codes.
const (
	NotFound             Code = "NOT_FOUND"
	InvalidArgument      Code = "INVALID_ARGUMENT"
	ResponseSizeExceeded Code = "RESPONSE_SIZE_EXCEEDED"
	WorkspaceRequired    Code = "WORKSPACE_REQUIRED"
	OutsideWorkspace     Code = "OUTSIDE_WORKSPACE"
	InvalidFilter        Code = "INVALID_FILTER"
	InvalidMode          Code = "INVALID_MODE"
	PaginationInvalid    Code = "PAGINATION_INVALID"
	DependencyIncomplete Code = "DEPENDENCY_INCOMPLETE"
	Conflict             Code = "CONFLICT"
	Unavailable          Code = "UNAVAILABLE"
	NewerDatabase        Code = "NEWER_DATABASE"
	GitFailed            Code = "GIT_FAILED"
	MergeConflict        Code = "MERGE_CONFLICT"
	Clash                Code = "CLASH"
	PushRejected         Code = "PUSH_REJECTED"
	Unauthorized         Code = "UNAUTHORIZED"
	Forbidden            Code = "FORBIDDEN"
	RequestTooLarge      Code = "REQUEST_TOO_LARGE"
	RateLimited          Code = "RATE_LIMITED"
	LimitReached         Code = "LIMIT_REACHED"
	Unreadable           Code = "UNREADABLE"
	Cancelled            Code = "CANCELLED"
	Interrupted          Code = "INTERRUPTED"
	Internal             Code = "INTERNAL"
)

// Error is a fault. Its JSON is the "error" member of an Envelope.
type Error struct {
	Code       Code           `json:"code"`
	Message    string         `json:"message"`
	Details    map[string]any `json:"details"`
	Suggestion string         `json:"-"`
}

// New returns a fault with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Details: map[string]any{}}
}

// Suggest adds the next step.
func (e *Error) Suggest(format string, args ...any) *Error {
	e.Suggestion = fmt.Sprintf(format, args...)
	return e
}

// With adds a detail.
func (e *Error) With(key string, value any) *Error {
	e.Details[key] = value
	return e
}

func (e *Error) Error() string { return e.Message }

// From returns any error as a fault.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return New(Cancelled, "the request was cancelled").Suggest("Send it again if you still need the answer.")
	}
	return New(Internal, "%v", err).Suggest("Try again. If it keeps failing, report it with the output of `xfile status`.")
}

// Is reports whether an error, which may be nil, is a fault with a code.
func Is(err error, code Code) bool { return err != nil && From(err).Code == code }

// Envelope is how a fault travels as JSON.
type Envelope struct {
	Error      *Error `json:"error"`
	Suggestion string `json:"suggestion"`
}

// Wrap puts any error in an Envelope.
func Wrap(err error) *Envelope {
	known := From(err)
	return &Envelope{known, known.Suggestion}
}

// Open returns the fault in an Envelope.
func (e *Envelope) Open() *Error {
	e.Error.Suggestion = e.Suggestion
	return e.Error
}
