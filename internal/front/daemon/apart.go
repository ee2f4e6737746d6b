package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"xfile/internal/front/cli"
)

// serveOnceArgument turns a command into a process that answers one call on its standard streams.
const serveOnceArgument = "--serve-once"

func (b *backend) CallApart(request cli.Request) (string, error) {
	unheard := func(int, int) {}
	if c, err := b.dialOrStart(hello{Purpose: forCall, Request: request}); err == nil {
		defer func() { _ = c.Close() }()
		return awaitResult(c.Reader, io.Discard, unheard)
	}
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	child := exec.Command(executable, serveOnceArgument)
	input, inputErr := child.StdinPipe()
	output, outputErr := child.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, child.Start()); err != nil {
		return "", err
	}
	defer b.children.Go(func() { _ = child.Wait() })
	if err := json.NewEncoder(input).Encode(request); err != nil {
		return "", err
	}
	return awaitResult(bufio.NewReader(output), io.Discard, unheard)
}

// lingerTime is how long a process of one call may go on after its caller has given up.
// Any longer, and those of an agent's next calls would pile up.
const lingerTime = 500 * time.Millisecond

// serveOnce keeps what it has parsed even if its caller gives up, so that the next call gets further.
func (b *backend) serveOnce() {
	signal.Ignore(syscall.SIGPIPE)
	in := bufio.NewReader(os.Stdin)
	var request cli.Request
	if line, err := in.ReadBytes('\n'); err != nil || json.Unmarshal(line, &request) != nil {
		return
	}
	host := b.ownHost(false)
	defer host.close()
	ctx, cancel := untilLeaving(context.Background(), in)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		host.serveCall(ctx, request, &replier{encoder: json.NewEncoder(os.Stdout)})
	}()
	select {
	case <-done:
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(lingerTime):
		}
	}
}
