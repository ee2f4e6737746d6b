package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"xfile/internal/base/fault"
	"xfile/internal/base/logs"
	"xfile/internal/front/cli"
)

// idleTime is how long the shared process outlives its last client.
const idleTime = time.Minute

// What a starting process tells the client that started it. Anything else is a failure.
const (
	saysReady = "ready"
	saysTaken = "taken"
)

var errTaken = errors.New("another process has the socket")

// serveShared is the shared process, and returns its exit code.
func (b *backend) serveShared(project string) int {
	socket, err := b.socketPath(project)
	var listener net.Listener
	var release func()
	if err == nil {
		listener, release, err = claim(socket)
	}
	switch {
	case errors.Is(err, errTaken):
		fmt.Println(saysTaken)
		return 0
	case err != nil:
		log.Printf("cannot serve %s: %v", project, err)
		return 1
	}
	defer release()
	log.SetOutput(logs.Errors(b.folders.Data))
	signal.Ignore(syscall.SIGPIPE) // the client may be gone already
	fmt.Println(saysReady, socket)
	_ = os.Stdout.Close()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	host := b.ownHost(true)
	defer host.close()
	go host.keepHouse(ctx, project)
	accept(ctx, listener, host, idleTime)
	return 0
}

// claim binds the socket. Only the holder of the lock may remove a stale one, and the
// lock dies with its holder.
func claim(socket string) (listener net.Listener, release func(), err error) {
	lock := flock.New(socket + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return nil, nil, err
	} else if !locked {
		return nil, nil, errTaken
	}
	// The last holder may have removed the file between our opening and locking it.
	held, _ := lock.Stat()
	if named, err := os.Stat(lock.Path()); err != nil || !os.SameFile(held, named) {
		_ = lock.Unlock()
		return nil, nil, errTaken
	}
	release = func() {
		_ = os.Remove(lock.Path())
		_ = lock.Unlock()
	}
	_ = os.Remove(socket)
	listener, err = net.Listen("unix", socket)
	if err != nil {
		release()
	}
	return listener, release, err
}

// acceptor serves connections until it is stopped or has had no client for a while.
type acceptor struct {
	host *host
	stop context.CancelFunc
	idle time.Duration

	mu    sync.Mutex
	busy  int
	timer *time.Timer
}

func accept(ctx context.Context, listener net.Listener, h *host, idle time.Duration) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	a := &acceptor{host: h, stop: stop, idle: idle, timer: time.AfterFunc(idle, stop)}
	for conn := range connections(ctx, listener) {
		go a.serve(ctx, conn)
	}
}

// connections yields them until ctx ends, and then closes the listener.
func connections(ctx context.Context, listener net.Listener) iter.Seq[net.Conn] {
	return func(yield func(net.Conn) bool) {
		defer func() { _ = listener.Close() }()
		defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
		for ctx.Err() == nil {
			conn, err := listener.Accept()
			if err == nil && !yield(conn) {
				return
			} else if err != nil && ctx.Err() == nil {
				time.Sleep(50 * time.Millisecond) // as when descriptors have run out
			}
		}
	}
}

// keepAlive holds off the idle timer until done is called.
func (a *acceptor) keepAlive() (done func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.busy++
	a.timer.Stop()
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.busy--
		if a.busy == 0 {
			a.timer.Reset(a.idle)
		}
	}
}

// reply is a line from the shared process. The first is empty, and accepts the hello.
type reply struct {
	Progress []int           `json:",omitempty"`
	Output   []byte          `json:",omitempty"`
	Result   *string         `json:",omitempty"`
	Fault    *fault.Envelope `json:",omitempty"`
	Status   *cli.Status     `json:",omitempty"`
}

func (a *acceptor) serve(ctx context.Context, conn net.Conn) {
	closeConn := true
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("a connection failed: %v\n%s", cause, debug.Stack())
		}
		if closeConn {
			_ = conn.Close()
		}
	}()
	in, out := bufio.NewReader(conn), &replier{encoder: json.NewEncoder(conn)}
	greeting := &hello{}
	if line, err := in.ReadBytes('\n'); err != nil || json.Unmarshal(line, greeting) != nil {
		return
	}
	switch greeting.Purpose {
	case forStatus:
		_ = out.send(reply{})
		_ = out.send(reply{Status: new(a.host.status())})
	case forStop:
		// The connection closes with the process, which tells the client that it is gone.
		closeConn = false
		_ = out.send(reply{})
		a.stop()
		_, _ = in.ReadByte()
	case forCall:
		defer a.keepAlive()()
		_ = out.send(reply{})
		ctx, cancel := untilLeaving(ctx, in)
		defer cancel()
		a.host.serveCall(ctx, greeting.Request, out)
	case forHTTP:
		defer a.keepAlive()()
		_ = out.send(reply{}) // the client waits for this, so nothing is left in the buffer
		a.host.serveHTTP(greeting, conn)
	case forLSP, forMCP:
		defer a.keepAlive()()
		defer a.host.enter(greeting)()
		_ = out.send(reply{})
		// Requests are not cancelled by a stop: their clients repeat them to the next process.
		a.host.serveStream(context.WithoutCancel(ctx), greeting, in, conn)
	}
}

// untilLeaving is for a client that has said all that it will, so that the end of its input is its leaving.
func untilLeaving(ctx context.Context, in *bufio.Reader) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		_, _ = in.ReadByte()
		cancel()
	}()
	return ctx, cancel
}

func (h *host) serveCall(ctx context.Context, request cli.Request, out *replier) {
	output := bufio.NewWriterSize(out, 64<<10)
	result, err := h.call(ctx, request, output, func(done, total int) {
		if done%16 == 0 {
			_ = out.send(reply{Progress: []int{done, total}})
		}
	})
	if err == nil {
		err = output.Flush()
	}
	if err != nil {
		_ = out.send(reply{Fault: fault.Wrap(err)})
	} else {
		_ = out.send(reply{Result: &result})
	}
}

// replier is safe for concurrent use.
type replier struct {
	mu      sync.Mutex
	encoder *json.Encoder
}

var _ io.Writer = (*replier)(nil)

func (r *replier) send(line reply) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.encoder.Encode(line)
}

func (r *replier) Write(p []byte) (int, error) { return len(p), r.send(reply{Output: p}) }
