// Package web shows the operations over HTTP: as a JSON API, and as the board that is built on it.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"

	"xfile/internal/base/fault"
	"xfile/internal/ops"
)

// Options describe a board.
type Options struct {
	// Token lets a request in. Port is the one that the board listens on.
	Token string
	Port  int
	// Redeem reports a link's stand-in for the token, and uses it up.
	Redeem func(ticket string) bool
	// User is who the history says made a change.
	User string
	MCP  http.Handler
}

type server struct {
	Options
	client *ops.Client
}

var (
	//go:embed assets
	assets embed.FS
	//go:embed openapi.json
	openAPI []byte
)

// Handler serves the board for a client.
func Handler(client *ops.Client, options Options) http.Handler {
	s := &server{options, client}
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.Handle(r.method+" "+r.path, s.handlerOf(r))
	}
	mux.HandleFunc("GET /api/openapi.json", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, http.StatusOK, string(openAPI)) })
	mux.Handle("/mcp", options.MCP)
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "index.html") })
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, r.PathValue("name")) })
	return s.guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern == "" {
			refuseRoute(w, r, mux)
		} else {
			mux.ServeHTTP(w, r)
		}
	}))
}

// The system's own table is not used: on Windows it may call a script plain text, which browsers then refuse.
var mediaTypes = map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	content, err := fs.ReadFile(assets, "assets/"+name)
	if err != nil {
		refuse(w, noRoute(r))
		return
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(content)
}

func noRoute(r *http.Request) *fault.Error {
	return fault.New(fault.NotFound, "there is no route %s %.200s", r.Method, r.URL.Path).Suggest("GET /api/openapi.json lists the routes.")
}

// refuseRoute answers in JSON where the mux would in plain text.
func refuseRoute(w http.ResponseWriter, r *http.Request, mux *http.ServeMux) {
	status := http.StatusNotFound
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); pattern != "" {
			status = http.StatusMethodNotAllowed
			w.Header().Add("Allow", method)
		}
	}
	writeJSON(w, status, ops.Encode(fault.Wrap(noRoute(r))))
}
