package database

import (
	"cmp"
	"context"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"xfile/internal/base/fault"
)

const defaultTimeout = 3 * time.Second

// errBadAddress never quotes the address: in one that cannot be read, any part may be the password.
func errBadAddress(why string) error {
	return fault.New(fault.InvalidArgument, "the database's URL cannot be used: %s", why).
		Suggest("Write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, " +
			"with any of @ / ? & %% in the password as %%40 %%2F %%3F %%26 %%25.")
}

var (
	isURL = regexp.MustCompile(`^postgres(?:ql)?://`)
	// strayAt is the sign of a password that would be read in part as a host or a database.
	strayAt    = regexp.MustCompile(`^postgres(?:ql)?://.*[@/?].*@`)
	isKeywords = regexp.MustCompile(`^\w+\s*=`)
	// isHarmless has the options of PostgreSQL's own client that pgx lacks, and that we can do without.
	isHarmless = regexp.MustCompile(`^(?:` +
		`(?:keepalives\w*|tcp_user_timeout|client_encoding|fallback_application_name|sslcompression|load_balance_hosts)=` +
		`|gssencmode=(?:disable|prefer)$)`)
)

func parseAddress(address string) (*pgxpool.Config, error) {
	switch {
	case strayAt.MatchString(address):
		return nil, errBadAddress("it has an @ that does not end the user and password")
	case !isURL.MatchString(address) && !isKeywords.MatchString(address):
		return nil, errBadAddress("it starts with neither postgres:// nor a keyword=value")
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, errBadAddress("it is malformed, or a file that it names cannot be read")
	}
	c := config.ConnConfig
	for name, value := range c.RuntimeParams {
		if isHarmless.MatchString(name + "=" + value) {
			delete(c.RuntimeParams, name)
		} else if name != "application_name" && name != "options" && name != "timezone" { // the server would quote it
			return nil, errBadAddress("it has an unknown option")
		}
	}
	// The errors of the resolver and of the server repeat these.
	hasOptionText := strings.ContainsAny(c.Host+c.Database+c.User, "=&")
	hasPasswordText := strings.ContainsAny(c.Database+c.User, ":") || strings.Contains(c.Host, "@")
	if hasOptionText || hasPasswordText {
		return nil, errBadAddress("its host, user or database runs into another part")
	}
	c.RuntimeParams["application_name"] = cmp.Or(c.RuntimeParams["application_name"], "xfile")
	c.RuntimeParams["client_encoding"] = "UTF8"
	c.ConnectTimeout = cmp.Or(c.ConnectTimeout, defaultTimeout)
	c.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		ctx, cancel := context.WithTimeout(ctx, c.ConnectTimeout)
		defer cancel()
		return net.DefaultResolver.LookupHost(ctx, host)
	}
	// Preparing a statement would cost a round trip, and fix its plan while the tables are small.
	c.DefaultQueryExecMode = pgx.QueryExecModeExec
	// Every process of every member has a pool, and a server takes 100 connections by default.
	config.MaxConns = min(config.MaxConns, 4)
	config.MaxConnIdleTime = time.Minute
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false } // BEGIN does as well
	return config, nil
}

func describe(c *pgx.ConnConfig) string {
	if strings.HasPrefix(c.Host, "/") {
		return "postgres://" + c.User + "@/" + c.Database + "?host=" + c.Host + "&port=" + strconv.Itoa(int(c.Port))
	}
	return "postgres://" + c.User + "@" + net.JoinHostPort(c.Host, strconv.Itoa(int(c.Port))) + "/" + c.Database
}
