-- The window that shows one task, below the code.
local M = {}

local server = require("xfile.server")

local namespace = vim.api.nvim_create_namespace("xfile.page")

--- The open page: its buffer, project and task id, and what <CR> does on each line.
local page

function M.words(status)
  return (status:gsub("_", " "))
end

function M.mention(task)
  return ("#%d %s · %s"):format(task.id, M.words(task.status), (task.title:gsub("%s+", " ")))
end

--- Returns the project and id of the task whose page has the cursor.
function M.current()
  if page and page.buffer == vim.api.nvim_get_current_buf() then
    return page.project, page.id
  end
end

function M.jump(link)
  if M.current() then
    vim.cmd.wincmd("p")
  end
  local buffer = vim.uri_to_bufnr(link.uri)
  vim.cmd("normal! m'")
  vim.bo[buffer].buflisted = true
  vim.cmd("hide buffer " .. buffer)
  vim.fn.cursor(math.max(link.line, 1), 1)
  vim.cmd("normal! ^zv")
end

local function layout(project, described)
  local task, rows = described.current_task, {}
  local function add(text, highlight, width, action)
    for line in vim.gsplit(text, "\r?\n") do
      table.insert(rows, { text = line, highlight = highlight, width = width or #line, action = action })
    end
  end
  local function field(label, value, action)
    if value and value ~= "" then
      add(("%-11s %s"):format(label, (value:gsub("%s+", " "))), "Label", #label, action)
    end
  end
  local function relatives(label, others)
    for i, other in ipairs(others) do
      field(i == 1 and label or "", M.mention(other), function() M.open(project, other.id) end)
    end
  end

  add(("#%d %s"):format(task.id, task.title), "Title")
  field("Status", M.words(task.status))
  field("Blocked by", task.blocker_reason)
  field("Priority", task.priority)
  field("Assignee", task.assignee)
  field("Tags", task.tags)
  for i, link in ipairs(task.links or {}) do
    local text = ("%s:%d %s %s"):format(link.path, link.line, link.symbol or "", link.state == "ok" and "" or "(" .. link.state .. ")")
    field(i == 1 and "Code" or "", vim.trim(text), link.uri and function() M.jump(link) end)
  end
  relatives("Part of", { described.parent_task })
  relatives("Subtasks", described.children)
  relatives("Depends on", described.dependencies)
  relatives("Needed by", described.dependents)
  if task.description then
    add("\n" .. vim.trim(task.description))
  end
  for _, comment in ipairs(described.comments) do
    add(("\n%s, %s UTC"):format(comment.author, (comment.created_at:sub(1, 16):gsub("T", " "))), "Label")
    add("  " .. vim.trim(comment.content):gsub("\n", "\n  "))
  end
  return rows
end

local function draw(described)
  page.rows = layout(page.project, described)
  vim.bo[page.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(page.buffer, 0, -1, false, vim.tbl_map(function(row) return row.text end, page.rows))
  vim.bo[page.buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(page.buffer, namespace, 0, -1)
  for i, row in ipairs(page.rows) do
    if row.highlight then
      vim.api.nvim_buf_set_extmark(page.buffer, namespace, i - 1, 0, { end_col = row.width, hl_group = row.highlight })
    end
  end
end

local function create()
  local buffer = vim.api.nvim_create_buf(false, true)
  local window = vim.api.nvim_open_win(buffer, true, { split = "below", height = math.min(14, math.floor(vim.o.lines / 2)) })
  vim.api.nvim_buf_set_name(buffer, "xfile://task")
  vim.bo[buffer].bufhidden, vim.bo[buffer].modeline, vim.bo[buffer].filetype = "wipe", false, "xfile"
  local shown = vim.wo[window][0]
  shown.wrap, shown.linebreak, shown.number, shown.relativenumber = true, true, false, false
  shown.winbar = "%#Comment#s start  f finish  c comment  <CR> follow  q close"
  for key, command in pairs({ s = "Xfile start", f = "Xfile finish", c = "Xfile comment", q = "bwipeout" }) do
    vim.keymap.set("n", key, "<Cmd>" .. command .. "<CR>", { buffer = buffer, nowait = true })
  end
  vim.keymap.set("n", "<CR>", function()
    local action = page.rows[vim.fn.line(".")].action
    return action and action()
  end, { buffer = buffer, desc = "Follow the link on this line" })
  vim.api.nvim_create_autocmd("BufWipeout", { buffer = buffer, callback = function() page = nil end })
  return buffer
end

--- Shows a task. With jump, the window above goes to its code first.
function M.open(project, id, jump)
  server.call(project, "describe_task", { task_id = id }, function(described)
    local link = vim.iter(jump and described.current_task.links or {}):find(function(link) return link.state ~= "lost" end)
    if link then
      M.jump(link)
    end
    page = { buffer = page and page.buffer or create(), project = project, id = id }
    vim.fn.win_gotoid(vim.fn.win_findbuf(page.buffer)[1])
    draw(described)
  end)
end

function M.refresh()
  local asked = page
  if asked and not asked.project.client:is_stopped() then
    server.call(asked.project, "describe_task", { task_id = asked.id }, function(described)
      if page == asked then
        draw(described)
      end
    end)
  end
end

return M
