-- Requests to xfile-lsp. A project is its client, and the URI of any file or folder in it.
local M = {}

local startTimeout = 10000

function M.complain(message)
  vim.notify("xfile: " .. message, vim.log.levels.ERROR)
end

local function withoutNulls(value)
  if value == vim.NIL then
    return nil
  end
  return type(value) == "table" and vim.tbl_map(withoutNulls, value) or value
end

--- Calls back with the result, or shows what went wrong.
function M.request(client, method, params, done)
  local sent = not client:is_stopped()
    and client:request(method, params, function(failure, result)
      if failure then
        M.complain(failure.message)
      else
        done(withoutNulls(result))
      end
    end)
  if not sent then
    M.complain("the server has stopped; see :checkhealth xfile")
  end
end

function M.call(project, operation, arguments, done)
  M.request(project.client, "xfile/call", { uri = project.uri, operation = operation, arguments = arguments }, done)
end

--- Returns the project of the current buffer or else of the working directory, whose server it may start.
function M.project()
  local client = vim.lsp.get_clients({ name = "xfile", bufnr = 0 })[1]
  if client then
    return { client = client, uri = vim.uri_from_bufnr(0) }
  end
  local root = vim.bo.buftype == "" and vim.fs.root(0, ".git") or vim.fs.root(vim.fn.getcwd(), ".git") or vim.fn.getcwd()
  local config = vim.tbl_extend("force", vim.deepcopy(vim.lsp.config.xfile), { root_dir = root })
  local id = vim.fn.executable(config.cmd[1]) == 1 and vim.lsp.start(config, { attach = false })
  client = id and vim.lsp.get_client_by_id(id)
  if not (client and vim.wait(startTimeout, function() return client.initialized end, 10)) then
    return M.complain(config.cmd[1] .. " did not start; see :checkhealth xfile")
  end
  return { client = client, uri = vim.uri_from_fname(root) }
end

return M
