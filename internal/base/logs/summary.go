package logs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"xfile/internal/base/lists"
)

// Summary is what the logs say of one project.
type Summary struct {
	Reads            int            `json:"reads"`
	ReadsVia         map[string]int `json:"reads_via"`
	ReadsWithContext int            `json:"reads_with_context"`
	// Rereads counts the reads of lines that the same agent had read before.
	Rereads    int         `json:"rereads"`
	MostReread []FileCount `json:"most_reread"`
	Signatures int         `json:"signatures"`
	Repeats    int         `json:"repeats_left_out"`
	Edits      int         `json:"edits_checked"`
	Breaks     int         `json:"breaks"`

	// The rest is of reads and edits together. Tokens is of those that added any.
	TokensAdded int    `json:"tokens_added"`
	Tokens      Spread `json:"tokens"`
	Latency     Spread `json:"latency_ms"`
	CacheHits   int    `json:"cache_hits"`
	Late        int    `json:"late"`
	// Warnings counts distinct places by kind.
	Warnings map[string]int `json:"warnings"`
}

// FileCount is how often something happened to a file.
type FileCount struct {
	File  string `json:"file"`
	Count int    `json:"count"`
}

// Spread has percentiles by nearest rank.
type Spread struct {
	Median float64 `json:"median"`
	P95    float64 `json:"p95"`
	Max    float64 `json:"max"`
}

func spreadOf(values []float64) Spread {
	return Spread{lists.Percentile(values, 50), lists.Percentile(values, 95), lists.Percentile(values, 100)}
}

// Summarize reads the logs of a data folder.
func Summarize(data, project string, since time.Time) (Summary, error) {
	wanted := func(e Entry) bool { return e.Project == project && !e.Time.Before(since) }
	injections, err := Injections(data).Lines(func(i Injection) bool { return wanted(i.Entry) })
	if err != nil {
		return Summary{}, err
	}
	warnings, err := Warnings(data).Lines(func(w Warning) bool { return wanted(w.Entry) })
	s := Summary{ReadsVia: map[string]int{}, Warnings: map[string]int{}}
	s.countInjections(injections)
	s.countRereads(injections)
	s.countWarnings(warnings)
	return s, err
}

// countWarnings counts a place once, however often it was met.
func (s *Summary) countWarnings(all []Warning) {
	for i := range all {
		all[i].Time = time.Time{}
	}
	for _, warning := range lists.Distinct(all) {
		s.Warnings[warning.Kind]++
	}
}

func (s *Summary) countInjections(all []Injection) {
	count := func(counter *int, happened bool) {
		if happened {
			*counter++
		}
	}
	var tokens, latencies []float64
	for _, i := range all {
		if i.Kind == Read {
			s.Reads++
			s.ReadsVia[i.Via]++
			count(&s.ReadsWithContext, i.Tokens > 0)
		}
		count(&s.Edits, i.Kind == Edit)
		count(&s.CacheHits, i.CacheHit)
		count(&s.Late, i.Late)
		s.Signatures += len(i.Targets)
		s.Repeats += i.Repeats
		s.Breaks += i.Breaks
		s.TokensAdded += i.Tokens
		latencies = append(latencies, i.Milliseconds)
		if i.Tokens > 0 {
			tokens = append(tokens, float64(i.Tokens))
		}
	}
	s.Tokens = spreadOf(tokens)
	s.Latency = spreadOf(latencies)
}

const maxFilesNamed = 5

func (s *Summary) countRereads(all []Injection) {
	type agentAndFile struct{ agent, file string }
	earlierReads := map[agentAndFile][]Injection{}
	rereads := map[string]int{} // by file
	for _, read := range all {
		if read.Kind != Read {
			continue
		}
		key := agentAndFile{read.Agent, read.File}
		if slices.ContainsFunc(earlierReads[key], read.overlaps) {
			s.Rereads++
			rereads[read.File]++
		}
		earlierReads[key] = append(earlierReads[key], read)
	}
	mostFirst := func(a, b string) int { return cmp.Or(rereads[b]-rereads[a], cmp.Compare(a, b)) }
	files := lists.First(slices.SortedFunc(maps.Keys(rereads), mostFirst), maxFilesNamed)
	s.MostReread = lists.Map(files, func(file string) FileCount { return FileCount{file, rereads[file]} })
}

func (i Injection) overlaps(other Injection) bool {
	return i.FirstLine <= other.LastLine && other.FirstLine <= i.LastLine
}
