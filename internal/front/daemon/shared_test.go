//go:build unix

package daemon

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"xfile/internal/checkout/workspace"
	"xfile/internal/front/mcpserver"
	"xfile/internal/front/wire"
)

func shortFolder(t *testing.T) string {
	folder, err := os.MkdirTemp("/tmp", "xf")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func TestOnlyTheLockHolderBinds(t *testing.T) {
	socket := filepath.Join(shortFolder(t), "s")
	if err := os.WriteFile(socket, []byte("stale"), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, release, err := claim(socket)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := claim(socket); !errors.Is(err, errTaken) {
		t.Errorf("a second claim got %v", err)
	}
	_ = listener.Close()
	release()
	if listener, release, err = claim(socket); err != nil {
		t.Fatalf("a claim after the release got %v", err)
	}
	_ = listener.Close()
	release()
}

func TestASocketFolderMustBePrivate(t *testing.T) {
	open, link := filepath.Join(t.TempDir(), "open"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Mkdir(open, 0o700), os.Chmod(open, 0o777), os.Symlink(shortFolder(t), link)); err != nil {
		t.Fatal(err)
	}
	for folder, private := range map[string]bool{open: false, link: false, filepath.Join(t.TempDir(), "new"): true} {
		if err := makePrivate(folder); (err == nil) != private {
			t.Errorf("%s: %v", folder, err)
		}
	}
}

func TestTheProcessEndsAfterItsLastClient(t *testing.T) {
	socket := filepath.Join(shortFolder(t), "s")
	listener, release, err := claim(socket)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	conn, err := net.Dial("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	_, _ = fmt.Fprintln(conn, `{"Purpose":"mcp"}`)
	const idle = 3 * time.Second // the hello must be read in that time
	ended := make(chan struct{})
	go func() {
		accept(t.Context(), listener, newHost(workspace.Options{}, "test"), idle)
		close(ended)
	}()
	select {
	case <-ended:
		t.Fatal("it ended with a client connected")
	case <-time.After(idle + idle/4):
	}
	_ = conn.Close()
	<-ended
}

// dyingServer reads messages, and dies when it has had the given one.
func dyingServer(on string, heard chan<- string) server {
	requests, toServer := io.Pipe()
	fromServer, responses := io.Pipe()
	go func() {
		defer func() { _ = errors.Join(responses.Close(), requests.Close()) }()
		for lines := bufio.NewScanner(requests); lines.Scan(); {
			envelope := wire.Open(lines.Bytes())
			if heard <- envelope.Method + string(envelope.ID); envelope.Method == on {
				return
			}
			if envelope.IsRequest() {
				_, _ = fmt.Fprintf(responses, "%s\n", wire.Response(envelope.ID, "result", "fine"))
			}
		}
	}()
	return pipes{fromServer, toServer}
}

func TestACallThatKillsTwoServersFailsAlone(t *testing.T) {
	heard := make(chan string, 100)
	in, toForwarder := io.Pipe()
	fromForwarder, out := io.Pipe()
	f := newForwarder(wire.Lines, in, out, &mcpserver.Resumer{}, func(wire.Envelope) server { return dyingServer("tools/call", heard) })
	go func() { _ = f.run() }()
	defer func() { _ = toForwarder.Close() }()
	responses := bufio.NewScanner(fromForwarder)
	for _, step := range []struct{ request, want string }{
		{`{"id":1,"method":"initialize"}`, `"result":"fine"`},
		{`{"id":2,"method":"tools/call","params":{"name":"find_symbol"}}`, `the write may have happened`},
		{`{"id":3,"method":"ping"}`, `{"id":3,"jsonrpc":"2.0","result":"fine"}`},
	} {
		if _, _ = fmt.Fprintln(toForwarder, step.request); !responses.Scan() || !strings.Contains(responses.Text(), step.want) {
			t.Fatalf("%s got %s", step.request, responses.Text())
		}
	}
	for _, want := range []string{"initialize1", "tools/call2", `initialize"xfile-replay"`, "tools/call2", `initialize"xfile-replay"`, "ping3"} {
		if got := <-heard; got != want {
			t.Fatalf("the servers heard %s, want %s", got, want)
		}
	}
}
