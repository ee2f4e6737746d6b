package e2e

import "testing"

func TestNeovimShowsAHoverAndALensAndJumps(t *testing.T) {
	said := newChatbot(t).nvim(`
		edit("main.py")
		vim.fn.search("\\.\\zsrun(\"Hello")
		vim.lsp.buf.hover()
		local float = await("the hover", function() return vim.b.lsp_floating_preview end)
		say(table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, false), "\n"))

		vim.lsp.buf.definition()
		await("the jump", function() return vim.fn.expand("%:t") == "bot.py" end)
		say("landed on", vim.fn.expand("<cword>"), "at line", vim.fn.line("."))

		edit("retry.py")
		if vim.lsp.codelens.enable then vim.lsp.codelens.enable(true) end
		say(await("the lens", function()
		  if not vim.lsp.codelens.enable then vim.lsp.codelens.refresh() end
		  vim.cmd.redraw()
		  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, {3, 0}, {3, -1}, {details = true})) do
		    local shown = vim.inspect(mark[4]):match("used by %d+ files?")
		    if shown then return "lens: " .. shown end
		  end
		end))
	`)
	contains(t, said, "async def Bot.run(self, greeting)", "async def retry_with_backoff(func, max_attempts=3, base_delay=1.0)",
		"landed on run at line 8", "lens: used by 1 file")
}
