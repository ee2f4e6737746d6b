-- :checkhealth xfile
local M = {}

local health = vim.health

local function checkProgram(cmd)
  if vim.fn.executable(cmd[1]) == 0 then
    return health.error(cmd[1] .. " was not found", "Put it on your PATH, or pass its place as setup({ cmd = { ... } }).")
  end
  local result = vim.system(vim.list_extend(vim.deepcopy(cmd), { "--version" }), { text = true }):wait(10000)
  if result.code ~= 0 then
    return health.error(("%s --version ended with code %d: %s"):format(cmd[1], result.code, vim.trim(result.stderr or "")))
  end
  health.ok(("%s, at %s"):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
end

local function describe(client, mode)
  local modes = require("xfile.modes")
  local others = modes.others(client)
  health.start("Serving " .. (client.root_dir or "single files"))
  for language, chosen in vim.spairs(modes.choose(mode, others)) do
    if others[language] and chosen == "full" then
      health.warn(("%s: full, beside %s, so some answers show twice"):format(language, others[language]), 'Use mode = "auto".')
    else
      health.ok(("%s: %s%s"):format(language, chosen, others[language] and " to " .. others[language] or ""))
    end
  end
end

function M.check()
  health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    return health.error("xfile needs Neovim 0.11 or later")
  end
  local options = require("xfile").options
  if not options then
    return health.error("setup() has not run", 'Add require("xfile").setup() to your config.')
  end
  checkProgram(options.cmd)
  local clients = vim.lsp.get_clients({ name = "xfile" })
  if #clients == 0 then
    health.info("No server runs yet. One starts with the first Python, TypeScript, JavaScript or Go file.")
  end
  for _, client in ipairs(clients) do
    describe(client, options.mode)
  end
end

return M
