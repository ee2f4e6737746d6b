package userconfig

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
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

// ReadProjects lets a mistake in the file stop tasks only if the file may say where they are.
func ReadProjects(path string) (map[string]Project, error) {
	content, err := contentOf(path)
	if lower := bytes.ToLower(content); err == nil && !bytes.Contains(lower, []byte("project")) && !bytes.Contains(lower, []byte("database")) {
		return nil, nil
	}
	c, err := parse(path, content, err)
	return c.Projects, err
}

// ErrNoDatabase is for a client that has no server for a project that is known to be a team's.
func ErrNoDatabase(teamProject string) error {
	return fault.New(fault.Unavailable, "the attempt's task is in the team project %s, and no server is set here", teamProject).
		Suggest("Set %s, or database_url in your config.yml. If the tasks have moved to this machine, set it to %s.", DatabaseVariable, LocalDatabase)
}

// keywords are those that PostgreSQL's own variables stand for.
var keywords = [][2]string{
	{"PGHOST", "host"}, {"PGPORT", "port"}, {"PGDATABASE", "dbname"}, {"PGUSER", "user"}, {"PGPASSWORD", "password"}, {"PGPASSFILE", "passfile"},
	{"PGSERVICE", "service"}, {"PGSERVICEFILE", "servicefile"}, {"PGSSLMODE", "sslmode"}, {"PGSSLCERT", "sslcert"}, {"PGSSLKEY", "sslkey"},
	{"PGSSLROOTCERT", "sslrootcert"}, {"PGSSLPASSWORD", "sslpassword"}, {"PGCONNECT_TIMEOUT", "connect_timeout"}, {"PGOPTIONS", "options"},
}

// ForDatabase keeps the variables that say where tasks are.
func (e Env) ForDatabase() (kept Env) {
	for _, variable := range append(slices.Clip(keywords), [2]string{DatabaseVariable}) {
		if value := e.Get(variable[0]); value != "" {
			kept = append(kept, variable[0]+"="+value)
		}
	}
	return kept
}

var (
	urlParts  = regexp.MustCompile(`^postgres(?:ql)?://(?:([^:@/]*)(?::([^@/]*))?@)?(\[[^\]]*\]|[^:/?]*)([^/?]*)/?([^?]*)\??(.*)$`)
	inQuery   = regexp.MustCompile(`(\w+)=([^&]*)`)
	inKeyword = regexp.MustCompile(`(\w+)\s*=\s*('(?:\\.|[^'\\])*'|(?:\\.|\S)*)`)
)

// settingsIn returns what a database's address sets, as it is written there.
func settingsIn(address string) (settings map[string]string, isURL bool) {
	settings, pairs := map[string]string{}, inKeyword
	if part := urlParts.FindStringSubmatch(address); part != nil {
		settings = map[string]string{"user": part[1], "password": part[2], "host": part[3], "port": part[4], "dbname": part[5]}
		address, pairs, isURL = part[6], inQuery, true
	}
	for _, pair := range pairs.FindAllStringSubmatch(address, -1) {
		settings[strings.Replace(pair[1], "database", "dbname", 1)] = pair[2]
	}
	return settings, isURL
}

// Complete writes PostgreSQL's own variables into a database's address, where that leaves them
// open. The shared process, which may be the one that connects, does not have them.
func (e Env) Complete(address string) string {
	settings, isURL := settingsIn(address)
	for _, variable := range keywords {
		value, keyword := e.Get(variable[0]), variable[1]
		switch {
		case value == "" || settings[keyword] != "" || settings["service"] != "":
		case !isURL:
			address += " " + keyword + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
		case strings.Contains(address, "?"):
			address += "&" + keyword + "=" + escaped(value)
		default:
			address += "?" + keyword + "=" + escaped(value)
		}
	}
	return address
}

// escaped has no + for a space, which PostgreSQL would take as it is.
func escaped(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// passwordsIn returns those in a database's address, as they are written and as they are meant.
func passwordsIn(address string) (all []string) {
	settings, _ := settingsIn(address)
	for _, written := range []string{settings["password"], settings["sslpassword"]} {
		if meant, _ := url.PathUnescape(strings.Trim(written, "'")); written != "" {
			all = append(all, written, meant)
		}
	}
	return all
}
