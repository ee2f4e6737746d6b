package lspserver

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync/atomic"

	"go.lsp.dev/protocol"

	"xfile/analysis"
)

// options come with initialize, or later as the settings named xfile.
type options struct {
	// Mode is "full" or "companion", or a map of them by language.
	Mode any
	// Features turns single features off.
	Features map[string]any
}

func (o *options) accompanies(language string) bool {
	if byLanguage, ok := o.Mode.(map[string]any); ok {
		return byLanguage[language] == "companion"
	}
	return o.Mode == "companion"
}

// liveOptions may change while requests run, since another server can come or go at any time.
type liveOptions struct{ atomic.Pointer[options] }

// isCompanion reports whether another server does the navigation in a file.
func (o *liveOptions) isCompanion(path string) bool {
	return o.Load().accompanies(analysis.Language(path))
}

func (o *liveOptions) has(feature string) bool { return o.Load().Features[feature] != false }

func (o *liveOptions) navigates(feature, path string) bool {
	return o.has(feature) && !o.isCompanion(path)
}

// optionsIn returns those in the parameters of didChangeConfiguration, or nil.
func optionsIn(raw []byte) *options {
	var params struct{ Settings struct{ Xfile *options } }
	_ = json.Unmarshal(raw, &params) // editors send the settings of other servers too, in any shape
	return params.Settings.Xfile
}

// didChangeConfiguration changes only the mode: most features are promised once, by initialize.
func didChangeConfiguration(_ context.Context, r *request, params []byte) (any, error) {
	if changed := optionsIn(params); changed != nil && changed.Mode != nil {
		r.options.Store(&options{Mode: changed.Mode, Features: r.options.Load().Features})
		r.pusher.reconfigure()
	}
	return nil, nil
}

// navigationMethods are those that a companion leaves to the other server, each with its
// feature and the place of its client capability.
var navigationMethods = map[string]struct{ feature, group, capability string }{
	"textDocument/definition":           {"definition", "textDocument", "definition"},
	"textDocument/references":           {"references", "textDocument", "references"},
	"textDocument/implementation":       {"implementation", "textDocument", "implementation"},
	"textDocument/prepareCallHierarchy": {"hierarchy", "textDocument", "callHierarchy"},
	"textDocument/prepareTypeHierarchy": {"hierarchy", "textDocument", "typeHierarchy"},
	"textDocument/documentSymbol":       {"symbols", "textDocument", "documentSymbol"},
	"workspace/symbol":                  {"symbols", "workspace", "symbol"},
}

// registrable returns the methods to offer language by language, which initialize's result cannot do.
func (o *options) registrable(initialize []byte) (methods []string) {
	if _, byLanguage := o.Mode.(map[string]any); !byLanguage {
		return nil
	}
	var params struct {
		Capabilities map[string]map[string]struct{ DynamicRegistration bool }
	}
	_ = json.Unmarshal(initialize, &params) // it skips members of the wrong type and goes on
	for _, name := range slices.Sorted(maps.Keys(navigationMethods)) {
		if method := navigationMethods[name]; params.Capabilities[method.group][method.capability].DynamicRegistration {
			methods = append(methods, name)
		}
	}
	return methods
}

// documentsFor returns a selector of the files in which a navigation method gets answers.
func (s *server) documentsFor(method string) (selector []map[string]string) {
	extensions := analysis.Extensions()
	for _, language := range slices.Sorted(maps.Keys(extensions)) {
		if !s.options.has(navigationMethods[method].feature) || s.options.Load().accompanies(language) {
			continue
		}
		// Editors name dialects such as TSX differently, and patterns heed letter case.
		selector = append(selector, map[string]string{"scheme": "file", "language": language})
		for _, extension := range extensions[language] {
			selector = append(selector, map[string]string{"scheme": "file", "pattern": "**/*" + extension})
		}
	}
	return selector
}

func (s *server) offersAtStart(method string) protocol.Boolean {
	return protocol.Boolean(!slices.Contains(s.registrable, method) && len(s.documentsFor(method)) > 0)
}

// register first withdraws everything, since a process that died may have registered it.
func (p *pusher) register() {
	var withdrawn []protocol.Unregistration
	var offered []protocol.Registration
	for _, method := range p.registrable {
		id := "xfile/" + method
		withdrawn = append(withdrawn, protocol.Unregistration{ID: id, Method: method})
		if selector := p.documentsFor(method); len(selector) > 0 {
			scope, _ := json.Marshal(map[string]any{"documentSelector": selector}) // strings always encode
			offered = append(offered, protocol.Registration{ID: id, Method: method, RegisterOptions: scope})
		}
	}
	if len(withdrawn) > 0 {
		p.call("client/unregisterCapability", &protocol.UnregistrationParams{Unregisterations: withdrawn})
	}
	if len(offered) > 0 {
		p.call("client/registerCapability", &protocol.RegistrationParams{Registrations: offered})
	}
}
