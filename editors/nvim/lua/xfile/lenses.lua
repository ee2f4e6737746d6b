-- Keeps Neovim's own code lenses current. 0.11 takes no refresh request from a server,
-- and 0.12 ignores them once the buffer has been edited.
local M = {}

local codelens = vim.lsp.codelens

local function summary(lenses)
  local lines = vim.tbl_map(function(lens)
    return lens.range.start.line .. " " .. lens.command.title
  end, lenses)
  table.sort(lines)
  return lines
end

local function show(lenses, buffer, client)
  if not codelens.enable then
    codelens.save(lenses, buffer, client.id)
    codelens.display(lenses, buffer, client.id)
    return
  end
  local shown = vim.tbl_map(function(entry)
    return entry.lens
  end, codelens.get({ bufnr = buffer, client_id = client.id }))
  if codelens.is_enabled({ bufnr = buffer }) and not vim.deep_equal(summary(shown), summary(lenses)) then
    codelens.enable(false, { bufnr = buffer })
    codelens.enable(true, { bufnr = buffer })
  end
end

--- Fetches the lenses of a client's buffers that are in a window.
function M.refresh(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for buffer in pairs(client and client.server_capabilities.codeLensProvider and client.attached_buffers or {}) do
    if #vim.fn.win_findbuf(buffer) > 0 then
      client:request("textDocument/codeLens", { textDocument = { uri = vim.uri_from_bufnr(buffer) } }, function(failure, lenses)
        if not failure and vim.api.nvim_buf_is_loaded(buffer) then
          show(lenses or {}, buffer, client)
        end
      end, buffer)
    end
  end
end

function M.follow(group)
  local events = { "LspAttach", "BufWinEnter" }
  if not codelens.enable then
    vim.list_extend(events, { "TextChanged", "InsertLeave" })
  end
  vim.api.nvim_create_autocmd(events, {
    group = group,
    callback = function(event)
      for _, client in ipairs(vim.lsp.get_clients({ name = "xfile", bufnr = event.buf })) do
        if codelens.enable and event.event == "LspAttach" and event.data.client_id == client.id then
          codelens.enable(true, { bufnr = event.buf })
        else
          M.refresh(client.id)
        end
      end
    end,
  })
end

M.commands = {
  ["xfile.showUsers"] = function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    require("xfile.server").request(client, "workspace/executeCommand", command, function(places)
      vim.fn.setqflist({}, " ", { title = command.title, items = vim.lsp.util.locations_to_items(places or {}, client.offset_encoding) })
      vim.cmd("botright copen")
    end)
  end,
}

return M
