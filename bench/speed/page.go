package main

import (
	"fmt"
	"os"
	"regexp"
)

var machineLine = regexp.MustCompile(`(?m)^()Measured on .*\n`)

// tableUnder finds the first table below a heading, and before the next.
func tableUnder(title string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(## ` + regexp.QuoteMeta(title) + `\n(?:[^|#\n].*\n|\n)*)(?:\|.*\n)+`)
}

// update replaces what follows a pattern's first group in the page, if there is one to update.
func (b *bench) update(place *regexp.Regexp, text string) error {
	if b.page == "" {
		return nil
	}
	content, err := os.ReadFile(b.page)
	if err != nil {
		return err
	}
	at := place.FindSubmatchIndex(content)
	if at == nil {
		return fmt.Errorf("nothing in %s fits %s", b.page, place)
	}
	return os.WriteFile(b.page, fmt.Appendf(nil, "%s%s%s", content[:at[3]], text, content[at[1]:]), 0o644)
}
