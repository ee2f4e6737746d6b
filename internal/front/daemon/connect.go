package daemon

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xfile/internal/base/home"
	"xfile/internal/base/logs"
	"xfile/internal/front/cli"
)

// connectDeadline is when a shared process must have started and accepted a hello.
func connectDeadline() time.Time {
	limit, err := time.ParseDuration(os.Getenv("XFILE_CONNECT_TIMEOUT"))
	if err != nil || limit <= 0 {
		limit = 3 * time.Second
	}
	return time.Now().Add(limit)
}

var errDisabled = errors.New("the shared process is not in use")

// projectOf returns the project whose process serves a target, or "".
func projectOf(target cli.Target) string {
	if len(target.Roots) == 0 {
		return ""
	}
	return target.Roots[0].Project
}

func isTurnedOff() bool {
	setting := os.Getenv("XFILE_NO_DAEMON")
	return setting != "" && setting != "0"
}

// socketPath is short whatever the project and XFILE_HOME, since the limit is about 104 bytes.
func (b *backend) socketPath(project string) (string, error) {
	if project == "" {
		return "", errDisabled
	}
	folder, err := socketFolder()
	return filepath.Join(folder, home.ShortName(project, b.build, b.folders.Data, b.folders.Cache)), err
}

// hasSocket reports a process that runs, or one that died. One that is stopped removes its socket.
func (b *backend) hasSocket(target cli.Target) bool {
	if isTurnedOff() {
		return false
	}
	socket, err := b.socketPath(projectOf(target))
	if err == nil {
		_, err = os.Lstat(socket)
	}
	return err == nil
}

// connection is to the shared process, which has accepted the hello.
type connection struct {
	*bufio.Reader
	conn *net.UnixConn
}

func (c *connection) Write(p []byte) (int, error) { return c.conn.Write(p) }
func (c *connection) CloseWrite() error           { return c.conn.CloseWrite() }
func (c *connection) Close() error                { return c.conn.Close() }

func readReply(replies *bufio.Reader) (line reply, err error) {
	text, err := replies.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(text, &line)
	}
	return line, err
}

// dial connects to a shared process that is running.
func (b *backend) dial(greeting hello) (*connection, error) {
	return b.dialBy(greeting, connectDeadline())
}

func (b *backend) dialBy(greeting hello, deadline time.Time) (*connection, error) {
	// Someone who does not use the shared process may still ask about it, or stop it.
	isAboutProcess := greeting.Purpose == forStatus || greeting.Purpose == forStop
	if isTurnedOff() && !isAboutProcess {
		return nil, errDisabled
	}
	socket, err := b.socketPath(projectOf(greeting.Target))
	if err != nil {
		return nil, err
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, err
	}
	c := &connection{bufio.NewReader(conn), conn}
	_ = conn.SetDeadline(deadline)
	err = json.NewEncoder(conn).Encode(greeting)
	if err == nil {
		_, err = readReply(c.Reader)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return c, conn.SetDeadline(time.Time{})
}

// dialOrStart connects to the shared process, and starts it if need be.
func (b *backend) dialOrStart(greeting hello) (*connection, error) {
	for deadline := connectDeadline(); ; {
		c, err := b.dialBy(greeting, deadline)
		if err == nil || errors.Is(err, errDisabled) || errors.Is(err, fs.ErrPermission) || time.Now().After(deadline) {
			return c, err
		}
		if err := b.start(projectOf(greeting.Target), deadline); errors.Is(err, errTaken) {
			time.Sleep(10 * time.Millisecond) // its holder is starting or ending
		} else if err != nil {
			return nil, err
		}
	}
}

// start runs this executable as the shared process, and waits until it listens.
func (b *backend) start(project string, deadline time.Time) error {
	socket, err := b.socketPath(project)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(executable, serveArgument, project)
	command.Dir, command.Env, command.SysProcAttr = filepath.Dir(socket), b.sharedEnvironment(), detached()
	if logFile, err := logs.Errors(b.folders.Data).Open(); err == nil { // for its last words
		defer func() { _ = logFile.Close() }()
		command.Stderr = logFile
	}
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	timeout := time.AfterFunc(time.Until(deadline), func() { _ = output.Close() })
	said, _ := bufio.NewReader(output).ReadString('\n')
	timeout.Stop()
	go func() { _ = command.Wait() }()
	switch strings.TrimSpace(said) {
	case saysReady + " " + socket: // after an upgrade, the executable is another build with another socket
		return nil
	case saysTaken:
		return errTaken
	}
	return fmt.Errorf("the shared process did not start: %q", said)
}

// The process outlives its first client, and gets none of that client's secrets or quirks.
var sharedVariables = []string{"HOME", "PATH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "GIT_CONFIG_GLOBAL",
	"GIT_CONFIG_NOSYSTEM", "GORACE", "APPDATA", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "USERPROFILE"}

func (b *backend) sharedEnvironment() []string {
	environment := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(sharedVariables, strings.ToUpper(name))
	})
	if os.Getenv("XFILE_HOME") != "" {
		environment = append(environment, "XFILE_HOME="+b.folders.Data)
	}
	return environment
}
