package repo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The reasons why a File cannot be read.
var (
	ErrMissingBlob = errors.New("this clone does not have its content")
	ErrTooLarge    = errors.New("it is too large")
)

// batchIdleTime is how long git waits for the next read before it is ended.
const batchIdleTime = 2 * time.Second

// blobReader reads the blobs of one repository on demand. A process for each would cost more than
// parsing them, so one `git cat-file --batch` stays for as long as reads keep coming.
type blobReader struct {
	location Checkout

	mu    sync.Mutex // guards the rest, and the conversation with git
	batch *batch     // nil while none runs
	// missing holds the blobs that a partial clone was found to lack.
	missing map[string]bool
	// packs is how many downloads it had then.
	packs int
}

func (r *blobReader) read(id string, limit int) ([]byte, error) {
	if r.lacks(id) {
		return nil, ErrMissingBlob
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.batch == nil {
		started, err := startBatch(r.location)
		if err != nil {
			return nil, err
		}
		started.idle = time.AfterFunc(batchIdleTime, r.endIdleBatch)
		r.batch = started
	}
	r.batch.idle.Stop()
	content, err := r.batch.read(id, limit)
	canGoOn := err == nil || errors.Is(err, ErrMissingBlob)
	if canGoOn {
		r.batch.idle.Reset(batchIdleTime)
	} else {
		r.endBatch()
	}
	return content, err
}

func (r *blobReader) endIdleBatch() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endBatch()
}

func (r *blobReader) endBatch() {
	if r.batch != nil {
		r.batch.kill()
		_ = r.batch.command.Wait() // it reports the kill
		r.batch = nil
	}
}

func (r *blobReader) lacks(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.missing[id]
}

// refresh notices that git has downloaded more.
func (r *blobReader) refresh() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.missing) > 0 && r.promisorPacks() != r.packs {
		r.findMissing(slices.Collect(maps.Keys(r.missing)))
	}
}

// noteMissing finds the entries whose blobs a partial clone lacks, since cat-file exits when asked for one.
func (r *blobReader) noteMissing(entries []entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(entries) == 0 || r.promisorPacks() == 0 {
		return
	}
	ids := slices.Collect(maps.Keys(r.missing))
	for _, e := range entries {
		if e.mode != submoduleMode {
			ids = append(ids, e.id)
		}
	}
	r.findMissing(ids)
}

// promisorPacks counts the downloads of a partial clone. Any other has none.
func (r *blobReader) promisorPacks() (count int) {
	packs, _ := os.ReadDir(filepath.Join(r.location.CommonDir, "objects", "pack")) // a new repository may have no such folder
	for _, pack := range packs {
		if filepath.Ext(pack.Name()) == ".promisor" {
			count++
		}
	}
	return count
}

func (r *blobReader) findMissing(ids []string) {
	r.packs = r.promisorPacks()
	r.missing = map[string]bool{}
	input := strings.Join(ids, "\n") + "\n"
	present, err := r.location.git(input, "rev-list", "--objects", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
	if err != nil {
		return // each read then finds out for itself
	}
	for _, id := range ids {
		r.missing[id] = true
	}
	for id := range strings.FieldsSeq(string(present)) {
		delete(r.missing, id)
	}
}

// batch is a running `git cat-file --batch`.
type batch struct {
	command  *exec.Cmd
	kill     context.CancelFunc
	requests io.Writer
	answers  *bufio.Reader
	idle     *time.Timer
}

func startBatch(location Checkout) (*batch, error) {
	ctx, kill := context.WithCancel(context.Background())
	command := location.command(ctx, "cat-file", "--batch")
	requests, inputErr := command.StdinPipe()
	answers, outputErr := command.StdoutPipe()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	return &batch{command: command, kill: kill, requests: requests, answers: bufio.NewReader(answers)}, nil
}

// read leaves a blob that is over the limit in the pipe, after which the batch is of no more use.
func (b *batch) read(id string, limit int) ([]byte, error) {
	watchdog := time.AfterFunc(gitTimeout, b.kill)
	defer watchdog.Stop()
	failed := func(err error) error { return fmt.Errorf("git cat-file failed: %w", err) }

	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, failed(err)
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, failed(err)
	}
	words := strings.Fields(header) // the id, then its type and size, or "missing"
	if len(words) != 3 {
		return nil, ErrMissingBlob
	}
	size, err := strconv.Atoi(words[2])
	if err != nil {
		return nil, failed(err)
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	content := make([]byte, size+len("\n"))
	if _, err := io.ReadFull(b.answers, content); err != nil {
		return nil, failed(err)
	}
	return content[:size], nil
}
