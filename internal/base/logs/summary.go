package logs

import (
	"cmp"
	"maps"
	"slices"
	"time"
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
	if slices.Sort(values); len(values) == 0 {
		return Spread{}
	}
	at := func(percent int) float64 { return values[(len(values)*percent+99)/100-1] }
	return Spread{at(50), at(95), at(100)}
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
	seen := map[Warning]bool{}
	for _, w := range warnings {
		if w.Time = (time.Time{}); !seen[w] {
			seen[w] = true
			s.Warnings[w.Kind]++
		}
	}
	return s, err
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
		s.Signatures, s.Repeats, s.Breaks, s.TokensAdded = s.Signatures+len(i.Targets), s.Repeats+i.Repeats, s.Breaks+i.Breaks, s.TokensAdded+i.Tokens
		if latencies = append(latencies, i.Milliseconds); i.Tokens > 0 {
			tokens = append(tokens, float64(i.Tokens))
		}
	}
	s.Tokens, s.Latency = spreadOf(tokens), spreadOf(latencies)
}

const maxFilesNamed = 5

func (s *Summary) countRereads(all []Injection) {
	type lines struct{ first, last int }
	earlier, byFile := map[[2]string][]lines{}, map[string]int{}
	for _, i := range all {
		if i.Kind != Read {
			continue
		}
		key, read := [2]string{i.Agent, i.File}, lines{i.FirstLine, i.LastLine}
		if slices.ContainsFunc(earlier[key], func(l lines) bool { return l.first <= read.last && read.first <= l.last }) {
			s.Rereads++
			byFile[i.File]++
		}
		earlier[key] = append(earlier[key], read)
	}
	files := slices.SortedFunc(maps.Keys(byFile), func(a, b string) int { return cmp.Or(byFile[b]-byFile[a], cmp.Compare(a, b)) })
	s.MostReread = []FileCount{}
	for _, file := range files[:min(len(files), maxFilesNamed)] {
		s.MostReread = append(s.MostReread, FileCount{file, byFile[file]})
	}
}
