package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// report is the part of `xfile check --json` that is measured.
type report struct {
	// BreakCount is nil in the record of an error.
	BreakCount *int  `json:"break_count"`
	Breaks     []use `json:"breaks"`
	UsedHere   []use `json:"used_here"`
	Unseen     []struct{ At, Message string }
}

type use struct{ At, Reason string }

// replay checks each commit against its parent, and prints what has to be judged.
func replay(out io.Writer, repository string, o options) (tally, error) {
	scratch, err := os.MkdirTemp("", "xfile-replay-")
	if err != nil {
		return tally{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	work, err := cloneInto(filepath.Join(scratch, "clone"), repository)
	if err != nil {
		return tally{}, err
	}
	commits, err := work.sourceCommits(o.skip + o.count)
	if err != nil {
		return tally{}, err
	}
	commits = commits[min(o.skip, len(commits)):]
	slices.Reverse(commits)

	var result tally
	for _, commit := range commits {
		if err := work.checkOut(commit); err != nil {
			return tally{}, err
		}
		checked, err := check(o.xfile, work.folder, filepath.Join(scratch, "home"))
		if err != nil {
			return tally{}, fmt.Errorf("commit %s: %w", commit, err)
		}
		result.add(checked)
		checked.print(out, commit, o.verbose)
	}
	return result, nil
}

// check compares a checkout with its parent commit. home keeps the cache of facts from one commit to the next.
func check(xfile, folder, home string) (report, error) {
	program, err := exec.LookPath(xfile)
	if err != nil {
		return report{}, fmt.Errorf("%w; build it with `make build`, and pass -xfile bin/xfile", err)
	}
	program, err = filepath.Abs(program)
	if err != nil {
		return report{}, err
	}
	var complaints strings.Builder
	command := exec.Command(program, "check", "--json", "--base", "HEAD~1")
	command.Dir = folder
	command.Env = append(os.Environ(), "XFILE_HOME="+home)
	command.Stderr = &complaints
	output, runErr := command.Output() // a break makes it exit with 1, so the output decides

	var checked report
	err = json.Unmarshal(output, &checked)
	if err != nil || checked.BreakCount == nil {
		return report{}, fmt.Errorf("xfile check gave no report: %w\n%s", errors.Join(runErr, err), complaints.String())
	}
	return checked, nil
}

func (r report) print(out io.Writer, commit string, verbose bool) {
	line := func(kind, place, reason string) {
		_, _ = fmt.Fprintf(out, "  %.10s %s %s: %s\n", commit, kind, place, reason)
	}
	for _, broken := range r.Breaks {
		line("broken", broken.At, broken.Reason)
	}
	if !verbose {
		return
	}
	for _, doubted := range r.UsedHere {
		line("probable", doubted.At, doubted.Reason)
	}
	for _, unseen := range r.Unseen {
		line("unseen", unseen.At, unseen.Message)
	}
}
