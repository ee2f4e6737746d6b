package userconfig

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"

	"xfile/internal/base/fault"
)

const (
	// DatabaseVariable names a team's server for all of a client's projects.
	DatabaseVariable = "XFILE_DATABASE_URL"
	// LocalDatabase is its value for no server, whatever config.yml says.
	LocalDatabase = "local"
)

// Project holds the settings of one clone, or of all those of a remote.
type Project struct {
	DatabaseURL string `yaml:"database_url"`
	// TeamProject is its name on that server.
	TeamProject string `yaml:"team_project"`
}

// ReadProjects returns the projects' settings. A mistake in the file is an error only if the file
// may say where tasks are, so that a typo in an executor does not stop every task call.
func ReadProjects(path string) (map[string]Project, error) {
	content, err := contentOf(path)
	if err != nil {
		return nil, faultIn(path, err)
	}
	lower := bytes.ToLower(content)
	mayNameServer := bytes.Contains(lower, []byte("project")) || bytes.Contains(lower, []byte("database"))
	if !mayNameServer {
		return nil, nil
	}
	config, err := parse(path, content)
	return config.Projects, err
}

// ErrNoDatabase is for a client that has no server for a project that is known to be a team's.
func ErrNoDatabase(teamProject string) error {
	return fault.New(fault.Unavailable, "the attempt's task is in the team project %s, and no server is set here", teamProject).
		Suggest("Set %s, or database_url in your config.yml. If the tasks have moved to this machine, set it to %s.",
			DatabaseVariable, LocalDatabase)
}

// postgresVariables are PostgreSQL's own, each with the keyword that sets the same in an address.
var postgresVariables = []struct{ name, keyword string }{
	{"PGHOST", "host"}, {"PGPORT", "port"}, {"PGDATABASE", "dbname"},
	{"PGUSER", "user"}, {"PGPASSWORD", "password"}, {"PGPASSFILE", "passfile"},
	{"PGSERVICE", "service"}, {"PGSERVICEFILE", "servicefile"},
	{"PGSSLMODE", "sslmode"}, {"PGSSLCERT", "sslcert"}, {"PGSSLKEY", "sslkey"},
	{"PGSSLROOTCERT", "sslrootcert"}, {"PGSSLPASSWORD", "sslpassword"},
	{"PGCONNECT_TIMEOUT", "connect_timeout"}, {"PGOPTIONS", "options"},
}

// ForDatabase keeps the variables that say where tasks are.
func (e Env) ForDatabase() Env {
	var kept Env
	keep := func(name string) {
		if value := e.Get(name); value != "" {
			kept = append(kept, name+"="+value)
		}
	}
	for _, variable := range postgresVariables {
		keep(variable.name)
	}
	keep(DatabaseVariable)
	return kept
}

// An address is a URL, or a list such as "host=db user='a b'". The driver's parser would not do: it
// fills in defaults from this process's environment, and does not tell them from what was written.
var (
	urlParts    = regexp.MustCompile(`^postgres(?:ql)?://(?:([^:@/]*)(?::([^@/]*))?@)?(\[[^\]]*\]|[^:/?]*)([^/?]*)/?([^?]*)\??(.*)$`)
	queryPair   = regexp.MustCompile(`(\w+)=([^&]*)`)
	keywordPair = regexp.MustCompile(`(\w+)\s*=\s*('(?:\\.|[^'\\])*'|(?:\\.|\S)*)`)
)

// settingsIn returns what a database's address sets, as it is written there.
func settingsIn(address string) (settings map[string]string, isURL bool) {
	settings = map[string]string{}
	pairs, pairSyntax := address, keywordPair
	if part := urlParts.FindStringSubmatch(address); part != nil {
		settings = map[string]string{"user": part[1], "password": part[2], "host": part[3], "port": part[4], "dbname": part[5]}
		pairs, pairSyntax = part[6], queryPair
		isURL = true
	}
	for _, pair := range pairSyntax.FindAllStringSubmatch(pairs, -1) {
		keyword := strings.Replace(pair[1], "database", "dbname", 1) // the driver takes both
		settings[keyword] = pair[2]
	}
	return settings, isURL
}

// Complete writes PostgreSQL's own variables into a database's address, where that leaves them
// open. The shared process, which may be the one that connects, does not have them.
func (e Env) Complete(address string) string {
	settings, isURL := settingsIn(address)
	if settings["service"] != "" { // a service file comes before the variables
		return address
	}
	for _, variable := range postgresVariables {
		keyword := variable.keyword
		value := e.Get(variable.name)
		if value == "" || settings[keyword] != "" {
			continue
		}
		switch {
		case !isURL:
			address += " " + keyword + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
		case strings.Contains(address, "?"):
			address += "&" + keyword + "=" + escapeInURL(value)
		default:
			address += "?" + keyword + "=" + escapeInURL(value)
		}
	}
	return address
}

// escapeInURL has no + for a space, which PostgreSQL would take as it is.
func escapeInURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// passwordsIn returns those in a database's address, as they are written and as they are meant.
func passwordsIn(address string) (all []string) {
	settings, _ := settingsIn(address)
	for _, written := range []string{settings["password"], settings["sslpassword"]} {
		if written != "" {
			meant, _ := url.PathUnescape(strings.Trim(written, "'"))
			all = append(all, written, meant)
		}
	}
	return all
}
