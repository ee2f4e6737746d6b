package cli

import (
	"strconv"
	"strings"

	"xfile/internal/ops"
)

// A workflow command is one line, whose properties are also divided by commas and ended by a colon.
var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

var workflowCommands = map[severity]string{severityError: "error", severityWarning: "warning", severityNote: "notice"}

// showAnnotations prints the workflow commands that make GitHub Actions mark lines of a pull request.
func showAnnotations(out *printer, c ops.Checked) {
	for _, f := range findingsOf(c) {
		var properties []string
		if f.place.path != "" {
			properties = append(properties, "file="+escapeProperty(f.place.path))
		}
		if f.place.line > 0 {
			properties = append(properties, "line="+strconv.Itoa(f.place.line))
		}
		properties = append(properties, "title="+escapeProperty("xfile "+f.rule))
		out.line("::%s %s::%s", workflowCommands[f.severity], strings.Join(properties, ","), escapeMessage(f.message+alsoAt(f.related)))
	}
}

// alsoAt names the other places of a finding, since an annotation has only one.
func alsoAt(places []place) string {
	if len(places) == 0 {
		return ""
	}
	var spelled []string
	for _, p := range places {
		spelled = append(spelled, p.String())
	}
	return "\nAlso at " + strings.Join(spelled, ", ")
}
