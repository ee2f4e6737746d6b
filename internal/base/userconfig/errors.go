package userconfig

import (
	"regexp"

	"xfile/internal/base/fault"
	"xfile/internal/base/text"
)

// The parts of the YAML parser's messages that a user must not see, or cannot use.
var (
	parserPrefix = regexp.MustCompile(`yaml: (unmarshal errors:\s*)?`)
	// A value may be a secret.
	quotedValue = regexp.MustCompile(" `[^`]*`")
	goTypeName  = regexp.MustCompile(` in type \w+\.\w+`)
	// A colon without a space after it makes a key of a whole line, which the parser then names with its password.
	databaseAddress = regexp.MustCompile(`(?://|=).*`)
	typeMismatch    = regexp.MustCompile(`cannot unmarshal \S+ into (\S+)`)
)

// faultIn words a failure to read or parse the file for its author.
func faultIn(path string, err error) error {
	message := err.Error()
	for _, unwanted := range []*regexp.Regexp{parserPrefix, quotedValue, goTypeName} {
		message = unwanted.ReplaceAllString(message, "")
	}
	message = databaseAddress.ReplaceAllString(message, "…")
	message = typeMismatch.ReplaceAllStringFunc(message, func(mismatch string) string {
		goType := typeMismatch.FindStringSubmatch(mismatch)[1]
		return yamlFormOf(goType) + " is expected"
	})
	return fault.New(fault.InvalidArgument, "%s: %s", path, text.OneLine(message)).With("path", path).Suggest("Correct that file.")
}

func yamlFormOf(goType string) string {
	switch goType {
	case "string":
		return "a single value"
	case "int":
		return "a whole number"
	case "[]string":
		return "a list, as in [a, b],"
	}
	return "a mapping, with its keys indented below it,"
}
