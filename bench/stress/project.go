//go:build linux

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// project is a repository in a temporary folder, and a user who has nothing else.
type project struct {
	base, root string
	env        []string
}

func newProject(files map[string]string, env ...string) (*project, error) {
	base, err := os.MkdirTemp("", "xfile-stress-")
	if err == nil {
		base, err = filepath.EvalSymlinks(base)
	}
	if err != nil {
		return nil, err
	}
	p := &project{base: base, root: filepath.Join(base, "project"), env: append(env,
		"HOME="+base, "XFILE_HOME="+filepath.Join(base, "home"), "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")}
	for name, content := range files {
		if err = p.write(name, content); err != nil {
			break
		}
	}
	if err == nil {
		err = errors.Join(p.git("init", "-q", "-b", "main"), p.commit())
	}
	if err != nil {
		p.remove()
		return nil, err
	}
	return p, nil
}

func (p *project) remove() {
	if *keep {
		log.Println("kept", p.base)
	} else {
		_ = os.RemoveAll(p.base)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(p.path(name), []byte(content), 0o644)
}

// command caps a program's data, since a cap on its address space would count what Go only reserves.
func (p *project) command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	capped := fmt.Sprintf(`ulimit -d %d && ulimit -t %.0f && exec "$0" "$@"`, *memory<<10, cpu.Seconds())
	command := exec.CommandContext(ctx, "sh", append([]string{"-c", capped, program}, arguments...)...)
	command.Dir, command.Env, command.WaitDelay = p.root, p.env, time.Second
	return command
}

// run returns a program's output. Its state is nil if it did not start.
func (p *project) run(program string, arguments ...string) ([]byte, *os.ProcessState, error) {
	ctx, cancel := context.WithTimeout(context.Background(), *timeout)
	defer cancel()
	var complaints bytes.Buffer
	command := p.command(ctx, program, arguments...)
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %.60q: %w: %.300s", filepath.Base(program), arguments, errors.Join(ctx.Err(), err), &complaints)
	}
	return out, command.ProcessState, err
}

func (p *project) xfile(arguments ...string) ([]byte, *os.ProcessState, error) {
	return p.run(filepath.Join(*bin, "xfile"), arguments...)
}

func (p *project) git(arguments ...string) error {
	_, _, err := p.run("git", append([]string{"-c", "user.name=stress", "-c", "user.email=stress@example.test", "-c", "gc.auto=0"}, arguments...)...)
	return err
}

// commit makes one pack, which for many files is much quicker than an object for each.
func (p *project) commit() error {
	return errors.Join(p.git("-c", "core.bigFileThreshold=1", "add", "-Af"), p.git("commit", "-q", "-m", "Work"))
}
