-- Makes xfile a companion in each language for as long as another server navigates in it.
local M = {}

--- The server's name for the language of each filetype.
M.languages = {
  python = "python",
  go = "go",
  typescript = "typescript",
  typescriptreact = "typescript",
  javascript = "javascript",
  javascriptreact = "javascript",
}

--- By client id, the modes that the server last heard.
local sent = {}

function M.check(mode)
  for language, value in pairs(type(mode) == "table" and mode or { python = mode }) do
    if M.languages[language] ~= language then
      error(("xfile: mode has the language %s; use python, go, typescript or javascript"):format(vim.inspect(language)), 0)
    elseif not vim.list_contains({ "auto", "full", "companion" }, value) then
      error(("xfile: there is no mode %s; use auto, full or companion"):format(vim.inspect(value)), 0)
    end
  end
end

--- Lets the server offer and withdraw navigation by language. Neovim 0.11 looks up the
--- two hierarchies under the names of their methods.
function M.capabilities()
  local capabilities = { textDocument = {}, workspace = { symbol = { dynamicRegistration = true } } }
  for name in vim.gsplit("definition references implementation documentSymbol callHierarchy typeHierarchy prepareCallHierarchy prepareTypeHierarchy", " ") do
    capabilities.textDocument[name] = { dynamicRegistration = true }
  end
  return capabilities
end

--- Returns, by language, the name of another server that navigates in a buffer of the client.
function M.others(client)
  local others = {}
  for buffer in pairs(client.attached_buffers) do
    local language = vim.api.nvim_buf_is_loaded(buffer) and M.languages[vim.bo[buffer].filetype]
    for _, other in ipairs(language and vim.lsp.get_clients({ bufnr = buffer }) or {}) do
      if other.name ~= "xfile" and other:supports_method("textDocument/definition", buffer) then
        others[language] = other.name
      end
    end
  end
  return others
end

--- Returns the mode of each language.
function M.choose(mode, others)
  local modes = {}
  for _, language in pairs(M.languages) do
    local chosen = type(mode) == "string" and mode or mode[language] or "auto"
    modes[language] = chosen ~= "auto" and chosen or others[language] and "companion" or "full"
  end
  return modes
end

--- A mode that cannot change is sent as one word, and the server then states its capabilities at once.
function M.initial(mode)
  return (mode == "full" or mode == "companion") and mode or M.choose(mode, {})
end

function M.follow(group, mode)
  local function update()
    for _, client in ipairs(vim.lsp.get_clients({ name = "xfile" })) do
      local modes = M.choose(mode, M.others(client))
      if not vim.deep_equal(modes, sent[client.id] or M.choose(mode, {})) then
        sent[client.id] = modes
        client:notify("workspace/didChangeConfiguration", { settings = { xfile = { mode = modes } } })
      end
    end
  end
  -- LspDetach comes before the fact. No event tells that a server has registered a capability late.
  vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach", "BufEnter", "CursorHold", "DiagnosticChanged" }, {
    group = group,
    callback = function()
      vim.schedule(update)
    end,
  })
end

return M
