package setup

import "slices"

// jsonPart edits a JSON file. When a removal leaves only the scaffold, the file goes.
func jsonPart(file string, scaffold object, add, remove func(*document)) part {
	return part{file,
		func(content string) (string, error) {
			d := parseJSON(content)
			for _, m := range scaffold {
				if d.at(m.name) == nil {
					d.set(path{m.name}, m.value)
				}
			}
			add(d)
			return d.text, d.err
		},
		func(content string) (string, error) {
			d := parseJSON(content)
			before := d.text
			remove(d)
			if d.text == before {
				return content, d.err
			}
			rest := parseJSON(d.text)
			for _, m := range scaffold {
				rest.remove(path{m.name})
			}
			if rest.isBare() {
				return "", d.err
			}
			return d.text, d.err
		}}
}

// jsonServer is the usual entry. In an earlier one it keeps what else there is, such as variables.
func jsonServer(file, key string, line []string, more ...member) part {
	return jsonPart(file, nil, func(d *document) {
		args := serverArguments(line[1:], d.texts(key, name, "args"))
		for _, m := range slices.Concat(more, object{{"command", line[0]}, {"args", args}}) {
			d.set(path{key, name, m.name}, m.value)
		}
	}, func(d *document) { d.remove(path{key, name}) })
}

// opencodeServer follows the layout of OpenCode 2 where a file has it. Both versions read the other.
func opencodeServer(file string, line []string) part {
	older, newer := path{"mcp", name}, path{"mcp", "servers", name}
	return jsonPart(file, nil, func(d *document) {
		entry := older
		if d.at(older...) == nil && d.at("mcp", "servers") != nil && d.at("mcp", "servers", "type") == nil {
			entry = newer
		}
		d.set(entry.to("type"), "local")
		d.set(entry.to("command"), serverArguments(line, d.texts(entry.to("command")...)))
	}, func(d *document) {
		d.remove(older)
		d.remove(newer)
	})
}

// jsonHooks lists an entry under each event. Where one runs xfile already, only its command is renewed.
func jsonHooks(file string, o Options, scaffold object, entries ...member) part {
	return jsonPart(file, scaffold, func(d *document) {
		for _, entry := range entries {
			if handler := d.ourHandler(path{"hooks", entry.name}); handler != nil {
				d.set(handler.to("command"), hookCommand(o))
			} else {
				d.push(path{"hooks", entry.name}, entry.value)
			}
		}
	}, func(d *document) {
		for _, event := range d.names("hooks") {
			for handler := d.ourHandler(path{"hooks", event}); handler != nil; handler = d.ourHandler(path{"hooks", event}) {
				const group = 3 // hooks, the event, and an index
				if len(handler) > group && d.length(handler[:group+1]...) == 1 {
					handler = handler[:group]
				}
				d.remove(handler)
			}
		}
	})
}

// ourHandler finds xfile's hook in a list of handlers, or of groups of them.
func (d *document) ourHandler(list path) path {
	for i := range d.length(list...) {
		if command := d.texts(list.to(i).to("command")...); len(command) == 1 && ourHook.MatchString(command[0]) {
			return list.to(i)
		}
		if handler := d.ourHandler(list.to(i).to("hooks")); handler != nil {
			return handler
		}
	}
	return nil
}
