package database

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// The server's codes for errors. See "PostgreSQL Error Codes" in its documentation.
const (
	invalidAuthorizationClass = "28"
	noSuchDatabase            = "3D000"
	insufficientPrivilege     = "42501"
	diskFull                  = "53100"
)

// sqlState returns the code of an error that the server has sent, or "".
func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// reasonFor leaves out what pgx says of each address that it has tried.
func reasonFor(err error) string {
	if connecting, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = connecting.Unwrap()
		if sqlState(err) != "" {
			err, _ = errors.AsType[*pgconn.PgError](err)
		}
	}
	if isSilence(err) {
		return "it does not answer"
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		err = network.Err
	}
	lines := strings.Split(err.Error(), "\n")
	return text.Shorten(strings.TrimSpace(lines[len(lines)-1]), 300)
}

func (p *postgres) explain(err error) error {
	code := fault.Unavailable
	advice := "Check that the server runs and can be reached, and try again. Nothing was changed."
	state := sqlState(err)
	switch {
	case strings.HasPrefix(state, invalidAuthorizationClass):
		code = fault.Unauthorized
		advice = "Check the user and the password in the database's URL."
	case state == noSuchDatabase:
		advice = "Create that database, or correct the URL."
	case state == insufficientPrivilege:
		code = fault.Unauthorized
		advice = "Connect as the database's owner, or as a member of that role."
	case state == diskFull:
		advice = "Make room on the server's disk. Nothing was changed."
	case strings.Contains(err.Error(), "statement pooling"):
		advice = "Set the pooler's pool_mode to transaction or session. Nothing was changed."
	case errors.Is(err, errLockTimeout):
		advice = fmt.Sprintf("Someone has been writing to this project for %v. Try again.", lockTimeout)
	}
	return fault.New(code, "the team's database %s cannot be used: %s", p.address, reasonFor(err)).
		With("database", p.address).Suggest("%s", advice)
}
