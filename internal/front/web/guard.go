package web

import (
	"bytes"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"xfile/internal/base/fault"
	"xfile/internal/ops"
)

// MaxBody and MaxHeader are the most bytes that a request may have in each.
const (
	MaxBody   = 1 << 20
	MaxHeader = 64 << 10
)

// Trusted Types make a browser refuse to parse any string as HTML.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var securityHeaders = map[string]string{
	"Content-Security-Policy":      contentPolicy,
	"X-Content-Type-Options":       "nosniff",
	"Referrer-Policy":              "same-origin",
	"Cache-Control":                "no-store",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
}

// guard comes before every route, since the API can start programs.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		if err := checkSource(r); err != nil {
			refuse(w, err)
			return
		}
		isAdmitted := s.admit(w, r)
		if !isAdmitted {
			askForToken(w, r)
			return
		}
		if err := readBody(w, r); err != nil {
			refuse(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// checkSource allows any port in Host, for a board that is reached through a tunnel.
func checkSource(r *http.Request) error {
	if host := (&url.URL{Host: r.Host}).Hostname(); !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(host)) {
		return fault.New(fault.Forbidden, "the Host %.100q is not this machine's loopback", r.Host).Suggest("Use 127.0.0.1 or localhost.")
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	isForeign := origin != "" && !strings.EqualFold(origin, "http://"+r.Host)
	// A link on another site may lead to the page, which does nothing unasked.
	if isForeign || strings.HasSuffix(site, "-site") && !isPage(r) {
		return fault.New(fault.Forbidden, "the request comes from another origin").
			Suggest("Call the API from a program, or from the board's own page.")
	}
	return nil
}

func isPage(r *http.Request) bool { return r.Method == http.MethodGet && r.URL.Path == "/" }

func (s *server) isToken(given string) bool {
	return s.Token != "" && subtle.ConstantTimeCompare([]byte(given), []byte(s.Token)) == 1
}

// admit looks for the token, and turns that of the link into a cookie.
func (s *server) admit(w http.ResponseWriter, r *http.Request) bool {
	name := "xfile_" + strconv.Itoa(s.Port) // browsers give the ports of a host one jar
	if given := r.URL.Query().Get("token"); isPage(r) && (s.isToken(given) || s.Redeem(given)) {
		http.SetCookie(w, &http.Cookie{Name: name, Value: s.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		return true
	}
	if scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.isToken(strings.TrimSpace(given))
	}
	return slices.ContainsFunc(r.CookiesNamed(name), func(cookie *http.Cookie) bool { return s.isToken(cookie.Value) })
}

func askForToken(w http.ResponseWriter, r *http.Request) {
	const next = "Open the link that xfile board printed, or send its token as Authorization: Bearer. Each start has a new one."
	w.Header().Set("WWW-Authenticate", `Bearer realm="xfile"`)
	if isPage(r) {
		http.Error(w, "This board needs its token. "+next, http.StatusUnauthorized)
		return
	}
	refusal := fault.New(fault.Unauthorized, "the request lacks this board's token").Suggest(next)
	writeJSON(w, http.StatusUnauthorized, ops.Encode(fault.Wrap(refusal)))
}

// readBody puts the body in memory, so that no route acts on a part of one.
func readBody(w http.ResponseWriter, r *http.Request) error {
	tooLarge := fault.New(fault.RequestTooLarge, "the request is over the limit of 1 MB").
		With("max_bytes", MaxBody).Suggest("Send less at a time.")
	if r.ContentLength > MaxBody {
		return tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, is := errors.AsType[*http.MaxBytesError](err); is {
		return tooLarge
	} else if err != nil {
		return fault.New(fault.InvalidArgument, "the request's body could not be read: %v", err).Suggest("Send it again.")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return nil
}
