package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
	"xfile/internal/ops"
)

func (s *server) handlerOf(route route) http.HandlerFunc {
	op := ops.Named(route.operation)
	return func(w http.ResponseWriter, r *http.Request) {
		arguments, err := argumentsOf(route, r)
		if err != nil {
			refuse(w, err)
			return
		}
		ctx := r.Context()
		stream := &eventStream{ResponseWriter: w}
		if op.Effect != ops.Reads { // closing a tab must not cut a merge short
			ctx = context.WithoutCancel(ctx)
		}
		result, err := op.Run(ctx, &ops.Call{Client: s.client, Author: s.User, Output: stream}, arguments)
		switch {
		case stream.isStarted:
		case err != nil:
			refuse(w, err)
		default:
			writeJSON(w, route.status(), result)
		}
	}
}

// argumentsOf joins the path, the query and the body into one JSON object.
func argumentsOf(route route, r *http.Request) ([]byte, error) {
	arguments, err := decodeBody(r)
	if err != nil {
		return nil, err
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the query is malformed: %v", err).Suggest("Percent-encode its names and values.")
	}
	add := func(name string, values ...string) {
		var value any = values
		if len(values) == 1 {
			value = values[0]
		}
		if other := arguments[name]; other != nil && fmt.Sprint(other) != fmt.Sprint(value) {
			err = fault.New(fault.InvalidArgument, "%.100s is given twice, with different values", name).
				With("field", name).Suggest("Pass it once.")
		}
		arguments[name] = value
	}
	for name, values := range query {
		add(name, values...)
	}
	for _, name := range route.wildcards() {
		add(name, r.PathValue(name))
	}
	return []byte(ops.Encode(arguments)), err
}

// decodeBody takes JSON whatever the Content-Type, since curl's default is another.
func decodeBody(r *http.Request) (map[string]any, error) {
	body, _ := io.ReadAll(r.Body) // it is in memory
	arguments, err := decodeObject(body)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "the body is not a JSON object: %v", err).
			Suggest("Send the arguments as one JSON object.")
	}
	if arguments == nil {
		arguments = map[string]any{}
	}
	return arguments, nil
}

// decodeObject keeps numbers as they were written. It returns nil for a blank text.
func decodeObject(encoded []byte) (object map[string]any, err error) {
	encoded, err = text.Decode(encoded, nil)
	content := bytes.TrimSpace(encoded)
	if err != nil || len(content) == 0 {
		return nil, err
	}
	// Unlike a decoder, this refuses anything after the value.
	if err := json.Unmarshal(encoded, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&object); err != nil {
		return nil, fmt.Errorf("it is %.40s", content)
	}
	return object, nil
}

// eventStream sends each write as a server-sent event.
type eventStream struct {
	http.ResponseWriter
	isStarted bool
}

func (e *eventStream) Write(message []byte) (int, error) {
	if !e.isStarted {
		e.isStarted = true
		e.Header().Set("Content-Type", "text/event-stream")
	}
	_, err := fmt.Fprintf(e.ResponseWriter, "data: %s\n\n", message)
	return len(message), cmp.Or(err, http.NewResponseController(e.ResponseWriter).Flush())
}

func writeJSON(w http.ResponseWriter, status int, record string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, record+"\n") // nobody is left to tell
}

// Any other code is a refusal because of how things stand, and so a conflict.
var statuses = map[fault.Code]int{
	fault.InvalidArgument: 400, fault.InvalidFilter: 400, fault.InvalidMode: 400, fault.PaginationInvalid: 400,
	fault.WorkspaceRequired: 400,
	fault.Forbidden:         403, fault.OutsideWorkspace: 403, fault.NotFound: 404, fault.RequestTooLarge: 413, fault.RateLimited: 429,
	fault.Internal: 500, fault.Unreadable: 500, fault.GitFailed: 500, fault.NewerDatabase: 500,
	fault.Unauthorized: 502, // a forge's refusal, not the board's
	fault.Unavailable:  503, fault.Interrupted: 503, fault.Cancelled: 503,
}

func refuse(w http.ResponseWriter, err error) {
	writeJSON(w, cmp.Or(statuses[fault.From(err).Code], http.StatusConflict), ops.Encode(fault.Wrap(err)))
}
