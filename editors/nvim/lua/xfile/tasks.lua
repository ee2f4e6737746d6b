-- :Xfile, and what the server's task lenses and actions do here.
local M = {}

local page = require("xfile.page")
local server = require("xfile.server")

local openStatuses = { "in_progress", "in_review", "todo", "blocked" }

--- Lets the user pick an open task, perhaps from some ids only.
local function pick(project, done, ids)
  server.call(project, "browse_tasks", { statuses = openStatuses, sort_by = "priority" }, function(listed)
    local tasks = {}
    for _, status in ipairs(openStatuses) do
      vim.list_extend(tasks, vim.tbl_filter(function(task)
        return task.status == status and (not ids or vim.list_contains(ids, task.id))
      end, listed.items))
    end
    if #tasks == 0 then
      return vim.notify("xfile: no task is open; :Xfile create makes one")
    end
    vim.ui.select(tasks, { prompt = "Tasks", kind = "xfile", format_item = page.mention }, function(task)
      return task and done(task.id)
    end)
  end)
end

--- Calls back with the text given or, if there is none, with what the user types.
local function ask(given, prompt, default, done)
  if given ~= "" then
    return done(given)
  end
  vim.ui.input({ prompt = prompt, default = default }, function(text)
    return text and vim.trim(text) ~= "" and done(text)
  end)
end

--- Makes a subcommand about the task that is named, or shown, or picked.
local function onTask(run)
  return function(project, text, shown)
    local id, rest = text:match("^#?(%d+)%f[%s%z]%s*(.*)")
    if id or shown then
      return run(project, tonumber(id) or shown, rest or text)
    end
    pick(project, function(picked) run(project, picked, text) end)
  end
end

local function moveTo(status)
  return onTask(function(project, id, rest)
    if rest ~= "" then
      return server.complain(("%q is not a task's number"):format(rest))
    end
    server.call(project, "update_task", { task_id = id, status = status }, function(task)
      vim.notify(table.concat({ page.mention(task), unpack(task.warnings or {}) }, "; "))
    end)
  end)
end

local function create(project, title, suggestion, reference)
  ask(title, reference and ("New task on " .. reference .. ": ") or "New task: ", suggestion, function(text)
    server.call(project, "create_task", { title = text, file_references = { reference } }, function(task)
      vim.notify(table.concat({ page.mention(task), unpack(task.warnings or {}) }, "; "))
    end)
  end)
end

--- The server's code action knows the declaration at the cursor, and any TODO comment.
local function createHere(project, title)
  if vim.bo.buftype ~= "" or vim.api.nvim_buf_get_name(0) == "" then
    return create(project, title)
  end
  local params = vim.lsp.util.make_range_params(0, project.client.offset_encoding)
  params.context = { diagnostics = {}, only = { "source.xfile" } }
  server.request(project.client, "textDocument/codeAction", params, function(actions)
    local action = vim.iter(actions or {}):find(function(action) return action.command.command == "xfile.createTask" end)
    local arguments = action and action.command.arguments or {}
    create(project, title, arguments[3], arguments[2])
  end)
end

local subcommands = {
  tasks = function(project)
    pick(project, function(id) page.open(project, id, true) end)
  end,
  create = createHere,
  open = onTask(function(project, id) page.open(project, id, true) end),
  start = moveTo("in_progress"),
  finish = moveTo("done"),
  comment = onTask(function(project, id, content)
    ask(content, ("Comment on #%d: "):format(id), nil, function(text)
      server.call(project, "add_task_comment", { task_id = id, content = text }, function() vim.notify("Commented on #" .. id) end)
    end)
  end),
}

function M.complete(lead, line)
  local names = line:match("Xfile%s+%S*$") and vim.tbl_keys(subcommands) or {}
  table.sort(names)
  return vim.tbl_filter(function(name) return vim.startswith(name, lead) end, names)
end

function M.run(command)
  local name, rest = command.args:match("^(%S*)%s*(.-)%s*$")
  local run = subcommands[name == "" and "tasks" or name]
  if not run then
    return server.complain(("there is no subcommand %q; use %s"):format(name, table.concat(M.complete("", "Xfile "), ", ")))
  end
  local project, shown = page.current()
  project = project or server.project()
  if project then
    run(project, rest, shown)
  end
end

local function replacement(run)
  return function(command, context)
    run({ client = vim.lsp.get_client_by_id(context.client_id), uri = command.arguments[1] }, unpack(command.arguments, 2))
  end
end

M.commands = {
  ["xfile.openTask"] = replacement(page.open),
  ["xfile.listTasks"] = replacement(function(project, ids)
    pick(project, function(id) page.open(project, id) end, ids)
  end),
  ["xfile.createTask"] = replacement(function(project, reference, suggestion)
    create(project, "", suggestion, reference)
  end),
}

return M
