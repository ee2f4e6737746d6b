package cli

import (
	"net/url"
	"slices"
	"strings"

	"xfile/graph"
	"xfile/internal/ops"
)

// These types are the part of SARIF 2.1.0 that a check needs.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	// Results is empty for a clean check. Null would say that the check did not run.
	Results []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version,omitempty"`
	Rules   []sarifRule `json:"rules,omitempty"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription,omitzero"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID           string          `json:"ruleId"`
	RuleIndex        int             `json:"ruleIndex"`
	Level            severity        `json:"level"`
	Message          sarifText       `json:"message"`
	Locations        []sarifLocation `json:"locations,omitempty"`
	RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	// ID keeps related locations unique, as the schema wants them.
	ID               int `json:"id,omitempty"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI       string `json:"uri"`
			URIBaseID string `json:"uriBaseId"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func (a *app) showSARIF(out *printer, c ops.Checked) {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "xfile", Version: a.backend.Version()}
	for _, f := range findingsOf(c) {
		result := sarifResult{RuleID: f.rule, RuleIndex: run.Tool.Driver.indexOf(f.rule), Level: f.severity, Message: sarifText{f.message}}
		if f.place.path != "" {
			result.Locations = []sarifLocation{sarifLocationOf(f.place, 0)}
		}
		for i, other := range f.related {
			result.RelatedLocations = append(result.RelatedLocations, sarifLocationOf(other, i+1))
		}
		run.Results = append(run.Results, result)
	}
	out.json(ops.Encode(sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}}))
}

// indexOf adds a rule if it is not listed yet.
func (d *sarifDriver) indexOf(rule string) int {
	if i := slices.IndexFunc(d.Rules, func(listed sarifRule) bool { return listed.ID == rule }); i >= 0 {
		return i
	}
	added := sarifRule{ID: rule, ShortDescription: sarifText{strings.ReplaceAll(rule, "_", " ")}}
	if ofBreak, isBreak := graph.BreakKind(rule).Rule(); isBreak {
		added.FullDescription = sarifText{ofBreak.Description}
	}
	d.Rules = append(d.Rules, added)
	return len(d.Rules) - 1
}

func sarifLocationOf(p place, id int) sarifLocation {
	location := sarifLocation{ID: id}
	physical := &location.PhysicalLocation
	// Before the first slash, a colon would end a scheme.
	physical.ArtifactLocation.URI = strings.ReplaceAll((&url.URL{Path: p.path}).EscapedPath(), ":", "%3A")
	physical.ArtifactLocation.URIBaseID = "%SRCROOT%"
	physical.Region.StartLine = p.line
	return location
}
