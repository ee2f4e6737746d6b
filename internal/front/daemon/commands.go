package daemon

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"xfile/internal/base/fault"
	"xfile/internal/checkout/workspace"
	"xfile/internal/front/cli"
	"xfile/internal/front/lspserver"
	"xfile/internal/front/mcpserver"
	"xfile/internal/front/wire"
)

func (b *backend) Call(ctx context.Context, request cli.Request, output io.Writer, progress func(done, total int)) (string, error) {
	var c *connection
	if request.Input == nil { // only this process can read that
		c, _ = b.dial(hello{Purpose: forCall, Request: request})
	}
	if c == nil {
		return b.ownHost(false).call(ctx, request, output, progress)
	}
	defer func() { _ = c.Close() }()
	return awaitResult(c.Reader, output, progress)
}

func awaitResult(replies *bufio.Reader, output io.Writer, progress func(done, total int)) (string, error) {
	for {
		switch line, err := readReply(replies); {
		case err != nil:
			const message = "the shared process ended during the call; if the command writes, the write may have happened"
			return "", fault.New(fault.Interrupted, message).
				Suggest("Check the result of any write, then run the command again.")
		case line.Fault != nil:
			return "", line.Fault.Open()
		case line.Result != nil:
			return *line.Result, nil
		case len(line.Progress) == 2:
			progress(line.Progress[0], line.Progress[1])
		default:
			if _, err := output.Write(line.Output); err != nil {
				return "", err
			}
		}
	}
}

var errUnresponsive = fault.New(fault.Interrupted, "a shared process is listening but does not answer").
	Suggest("End it with your system's tools; its command line has %s.", serveArgument)

// ask returns a nil connection if no process runs.
func (b *backend) ask(purpose string, target cli.Target) (*connection, error) {
	c, err := b.dial(hello{Purpose: purpose, Request: cli.Request{Target: target}})
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, errUnresponsive
	}
	return c, nil
}

func (b *backend) Status(target cli.Target) (cli.Status, error) {
	status := cli.Status{Version: b.Version(), Clients: []cli.Client{}, Checkouts: []workspace.Status{}}
	c, err := b.ask(forStatus, target)
	if c != nil {
		defer func() { _ = c.Close() }()
		if line, err := readReply(c.Reader); err == nil && line.Status != nil {
			status = *line.Status
		}
	}
	status.Project = cmp.Or(projectOf(target), target.Folder)
	return status, err
}

const stopTimeout = 15 * time.Second

func (b *backend) Stop(target cli.Target) (bool, error) {
	c, err := b.ask(forStop, target)
	if c == nil {
		return false, err
	}
	defer func() { _ = c.Close() }()
	_ = c.conn.SetDeadline(time.Now().Add(stopTimeout))
	if _, err := c.ReadByte(); errors.Is(err, os.ErrDeadlineExceeded) {
		return true, errUnresponsive
	}
	return true, nil
}

func (b *backend) ServeMCP(target cli.Target, tools cli.Tools) error {
	greeting := hello{Purpose: forMCP, Request: cli.Request{Target: target}, Tools: tools, Connection: strings.ToLower(rand.Text()[:6])}
	f := newForwarder(wire.Lines, os.Stdin, os.Stdout, &mcpserver.Resumer{}, func(wire.Envelope) server { return b.connect(greeting) })
	f.connectNow() // indexing can start before the first call
	return f.run()
}

func (b *backend) ServeLSP(target cli.Target) (orderly bool, err error) {
	resumer := &lspserver.Resumer{}
	f := newForwarder(wire.Headers, os.Stdin, os.Stdout, resumer, func(first wire.Envelope) server {
		// Editors start servers from anywhere, and name the project only now.
		if folder := lspserver.FirstFolder(first.Params); first.Method == "initialize" && folder != "" {
			if root, ok := workspace.ImpliedRoot(folder); ok {
				target.Roots = []workspace.Root{root}
			}
		}
		return b.connect(hello{Purpose: forLSP, Request: cli.Request{Target: target}})
	})
	f.wasStopped = func() bool { return !b.hasSocket(target) }
	err = f.run()
	return resumer.ShutDown || !resumer.Exited, err
}

// connect falls back on this process, and tries the shared one again the next time.
func (b *backend) connect(greeting hello) server {
	if c, err := b.dialOrStart(greeting); err == nil {
		return c
	}
	return b.ownHost(true).servePipes(&greeting)
}

func (h *host) servePipes(greeting *hello) server {
	requests, toHost := io.Pipe()
	fromHost, responses := io.Pipe()
	go func() {
		h.serveStream(context.Background(), greeting, requests, responses)
		_ = errors.Join(responses.Close(), requests.Close())
	}()
	return pipes{fromHost, toHost}
}

type pipes struct {
	*io.PipeReader
	in *io.PipeWriter
}

func (p pipes) Write(b []byte) (int, error) { return p.in.Write(b) }
func (p pipes) CloseWrite() error           { return p.in.Close() }
func (p pipes) Close() error                { return errors.Join(p.in.Close(), p.PipeReader.Close()) }
