package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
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

// client asks a language server for definitions.
type client struct {
	*rpc.Client
	root string
	// open is the one file that the server has been given.
	open string
}

// definitions starts a server in a folder, and asks it about each site. A reference is
// given the answers that it is to judge.
func definitions(command, root string, sites []site, judged []answer) ([]answer, error) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return nil, errors.New("a server's command is empty")
	}
	if strings.ContainsRune(words[0], filepath.Separator) {
		words[0], _ = filepath.Abs(words[0]) // if that fails, so does starting it
	}
	server := exec.Command(words[0], words[1:]...)
	server.Dir = root
	server.Env = append(os.Environ(), "XFILE_NO_DAEMON=1")
	started, err := rpc.StartLSP(server)
	if err != nil {
		return nil, err
	}
	defer started.Close()
	answers, err := (&client{Client: started, root: root}).ask(sites, judged)
	if err != nil {
		return nil, fmt.Errorf("%q stopped answering: %w", command, err)
	}
	return answers, nil
}

func (c *client) ask(sites []site, judged []answer) (answers []answer, err error) {
	for i, s := range sites {
		found, err := c.definition(s)
		if err != nil {
			return nil, err
		}
		// One server shows the overload that a call selects, and another the function's body.
		// Asked about its own answer, the first says whether the two are one function.
		if len(found) > 0 && judged != nil && len(judged[i]) > 0 && found[0].isBeside(judged[i][0]) {
			further, err := c.definition(found[0])
			if err != nil {
				return nil, err
			}
			found = append(found, further...)
		}
		var places answer
		for _, target := range found {
			places = append(places, target.place)
		}
		answers = append(answers, places)
	}
	return answers, nil
}

func (p place) isBeside(other place) bool {
	return p.file == other.file && p.line != other.line && p.line > 0 && familyOf(p.file) >= 0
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
