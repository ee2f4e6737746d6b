package ignore

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// asBytes makes each byte a character, since that is what git's wildcards match.
func asBytes(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

// compile translates a glob into an expression for the result of asBytes. It returns nil for a malformed one.
func compile(glob string) *regexp.Regexp {
	var pattern strings.Builder
	for i := 0; i < len(glob); {
		startsName := i == 0 || glob[i-1] == '/'
		piece, length := translateFirst(glob[i:], startsName)
		if length == 0 {
			return nil
		}
		pattern.WriteString(piece)
		i += length
	}
	compiled, _ := regexp.Compile(`(?s)\A` + pattern.String() + `\z`)
	return compiled
}

// translateFirst translates the wildcard or character that starts a glob, and returns how many
// bytes that took. The length is 0 if it is malformed.
func translateFirst(glob string, startsName bool) (pattern string, length int) {
	switch glob[0] {
	case '*':
		return translateStars(glob, startsName)
	case '?':
		return `[^/]`, 1
	case '[':
		return translateClass(glob)
	case '\\':
		if len(glob) == 1 {
			return "", 0
		}
		return quoteByte(glob[1]), 2
	}
	return quoteByte(glob[0]), 1
}

// translateStars lets ** cross folders only where it is a whole name, as in a/**/b or a/**.
func translateStars(glob string, startsName bool) (pattern string, length int) {
	rest := strings.TrimLeft(glob, "*")
	stars := len(glob) - len(rest)
	mayCrossFolders := startsName && stars > 1
	switch {
	case mayCrossFolders && rest == "":
		return `.*`, stars
	case mayCrossFolders && rest[0] == '/':
		return `(?:.*/)?`, stars + 1
	}
	return `[^/]*`, stars
}

var namedClass = regexp.MustCompile(`^\[:[a-z]+:\]`)

// translateClass translates a class such as [a-z], [!._] or [[:digit:]].
func translateClass(glob string) (class string, length int) {
	class, first := "[", 1
	if strings.HasPrefix(glob, "[!") || strings.HasPrefix(glob, "[^") {
		class, first = "[^/", 2
	}
	for i := first; i < len(glob); i++ {
		if glob[i] == ']' && i > first { // as the first member, ] stands for itself
			return class + "]", i + 1
		}
		if name := namedClass.FindString(glob[i:]); name != "" {
			class += name
			i += len(name) - 1
			continue
		}
		if glob[i] == '\\' && i+1 < len(glob) {
			i++
		}
		class += quoteByte(glob[i])
		startsRange := i+2 < len(glob) && glob[i+1] == '-' && glob[i+2] != ']'
		if startsRange {
			if last := glob[i+2]; last >= glob[i] { // to git, [b-a] is just b
				class += "-" + quoteByte(last)
			}
			i += 2
		}
	}
	return "", 0
}

func quoteByte(b byte) string { return fmt.Sprintf(`\x%02x`, b) }
