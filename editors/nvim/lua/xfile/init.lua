-- Runs xfile-lsp, and shows its lenses and tasks. See :help xfile.
local M = {}

local modes = require("xfile.modes")

--- The options in force, once setup() has run.
M.options = nil

local function defaults()
  return { cmd = { "xfile-lsp" }, mode = "auto", lenses = true, features = {}, filetypes = vim.tbl_keys(modes.languages) }
end

local function checked(given)
  vim.validate("options", given, "table", true)
  local options = defaults()
  for name, value in pairs(given or {}) do
    if options[name] == nil then
      error(("xfile: there is no option %s; see :help xfile-options"):format(vim.inspect(name)), 0)
    end
    vim.validate(name, value, name == "mode" and { "string", "table" } or type(options[name]))
    options[name] = value
  end
  modes.check(options.mode)
  return options
end

function M.setup(given)
  if vim.fn.has("nvim-0.11") == 0 then
    error("xfile needs Neovim 0.11 or later", 0)
  end
  local options = checked(given)
  local lenses, tasks = require("xfile.lenses"), require("xfile.tasks")
  M.options = options

  vim.lsp.config("xfile", {
    cmd = options.cmd,
    filetypes = options.filetypes,
    root_markers = { ".git" },
    capabilities = modes.capabilities(),
    init_options = { mode = modes.initial(options.mode), features = options.features, ownViews = true },
    commands = vim.tbl_extend("error", lenses.commands, tasks.commands),
    handlers = {
      ["xfile/changed"] = function(_, _, context)
        if options.lenses then
          lenses.refresh(context.client_id)
        end
        require("xfile.page").refresh()
      end,
    },
  })

  local group = vim.api.nvim_create_augroup("xfile", {})
  modes.follow(group, options.mode)
  if options.lenses then
    lenses.follow(group)
  end
  vim.api.nvim_create_user_command("Xfile", tasks.run, { nargs = "*", complete = tasks.complete, desc = "List, create and change tasks" })

  vim.lsp.enable("xfile")
end

return M
