package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"xfile/bench/internal/rpc"
)

// place is a line of a file. The file is "" outside the folder.
type place struct {
	file string
	line int
}

// answer is what a server said about one site.
type answer []place

// verdict is what a reference said about one site.
type verdict struct {
	places answer
	// onward is where the reference leads from the first of the places, if that is somewhere else.
	onward answer
}

// client asks a language server for definitions.
type client struct {
	*rpc.Client
	root string
	// open is the one file that the server has been given.
	open string
}

// definitions asks a server about each site.
func definitions(command, root string, sites []site) (answers []answer, err error) {
	err = withServer(command, root, func(c *client) error {
		found, err := c.definitions(sites)
		for _, s := range sites {
			answers = append(answers, placesOf(found[s]))
		}
		return err
	})
	return answers, err
}

// consult asks a reference about each site, and then about each of its own answers.
func consult(command, root string, sites []site) (verdicts []verdict, err error) {
	err = withServer(command, root, func(c *client) error {
		found, err := c.definitions(sites)
		if err != nil {
			return err
		}
		further, err := c.definitions(firstTargets(found))
		for _, s := range sites {
			v := verdict{places: placesOf(found[s])}
			if len(found[s]) > 0 {
				first := found[s][0]
				v.onward = slices.DeleteFunc(placesOf(further[first]), func(p place) bool { return p == first.place })
			}
			verdicts = append(verdicts, v)
		}
		return err
	})
	return verdicts, err
}

// firstTargets returns the start of each answer that is in a source file. They are sorted, so that each file is opened once.
func firstTargets(found map[site][]site) (targets []site) {
	for _, answer := range found {
		if len(answer) > 0 && answer[0].line > 0 && familyOf(answer[0].file) >= 0 {
			targets = append(targets, answer[0])
		}
	}
	slices.SortFunc(targets, compareSites)
	return slices.Compact(targets)
}

// withServer runs a server in a folder for as long as ask takes.
func withServer(command, root string, ask func(*client) error) error {
	words := strings.Fields(command)
	if len(words) == 0 {
		return errors.New("a server's command is empty")
	}
	if strings.ContainsRune(words[0], filepath.Separator) {
		words[0], _ = filepath.Abs(words[0]) // if that fails, so does starting it
	}
	server := exec.Command(words[0], words[1:]...)
	server.Dir = root
	server.Env = append(os.Environ(), "XFILE_NO_DAEMON=1")
	started, err := rpc.StartLSP(server)
	if err != nil {
		return err
	}
	defer started.Close()
	if err := ask(&client{Client: started, root: root}); err != nil {
		return fmt.Errorf("%q stopped answering: %w", command, err)
	}
	return nil
}

func placesOf(sites []site) (places answer) {
	for _, s := range sites {
		places = append(places, s.place)
	}
	return places
}

func (c *client) definitions(sites []site) (map[site][]site, error) {
	found := map[site][]site{}
	for _, s := range sites {
		targets, err := c.definition(s)
		if err != nil {
			return nil, err
		}
		found[s] = targets
	}
	return found, nil
}

func (c *client) definition(s site) ([]site, error) {
	if s.file != c.open {
		text, err := readSource(c.root, s.file)
		if err != nil {
			return nil, err
		}
		c.Open(s.file, families[familyOf(s.file)].ids[path.Ext(s.file)], text)
		if c.open != "" { // closing the last open file first would make a server drop its project
			c.Notify("textDocument/didClose", rpc.Object{"textDocument": c.Document(c.open)})
		}
		c.open = s.file
	}
	locations, err := c.Locations("textDocument/definition", c.Position(s.file, s.line, s.column))
	if errors.Is(err, rpc.ErrResponse) { // some servers say in this way that they have no answer
		return nil, nil
	}
	var targets []site
	for _, location := range locations {
		targets = append(targets, siteOf(location))
	}
	return targets, err
}

// siteOf reduces a location to what is scored. Installed packages count as outside the folder.
func siteOf(location rpc.Location) site {
	target := site{column: location.Column}
	if location.File == "" || strings.Contains(location.File, "node_modules/") {
		return target
	}
	target.place = place{location.File, location.Line}
	if location.Line == 1 && location.Column == 0 {
		target.line = wholeFile
	}
	return target
}
