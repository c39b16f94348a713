-- Run by neovim.sh, in a copy of the example. The argument is the manual's page with the settings.
local manual = table.concat(vim.fn.readfile(arg[1]), '\n')
assert(loadstring(manual:match('```lua\n(.-)```')))()

local LEAVES = '植物の葉は日光を遮るだけでなく、根から吸い上げた水分を蒸発させて周囲の熱を奪う。'
  .. 'すだれは日差しを受けると自らも熱くなって室内へ熱を放射するが、葉の表面は気温とほぼ同じ温度に保たれる。'
local TIDES = '干潟に暮らす二枚貝は、満潮のたびに海水を濾し取って有機物を食べ、湾の水質を保っている。'
  .. '埋め立てで砂地が失われると濾過の働きが弱まり、夏には赤潮や貧酸素の水塊が発生しやすくなる。'
local LAWN = '芝生にした学校では、転んですり傷を作り保健室に来る児童が半分に減った'
local BEFORE = '𠮷田さんの😀メモから始める。'

local function expect(what, condition)
  assert(vim.wait(60000, condition, 20), what)
  io.write('ok  ', what, '\n')
end

local function marked(...)
  local wanted = { ... }
  return function()
    return vim.deep_equal(vim.tbl_map(function(mark) return mark.code end, vim.diagnostic.get(0)), wanted)
  end
end

local function line(number)
  return vim.api.nvim_buf_get_lines(0, number - 1, number, true)[1]
end

local function choose(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action) return vim.startswith(action.title, title) end,
  })
end

vim.fn.writefile({ '# メモ\r', '\r', BEFORE .. LEAVES .. '\r' }, 'new.md')
vim.cmd.edit('new.md')
local draft = vim.api.nvim_get_current_buf()
expect('a copied passage is marked', marked('reuse/verbatim'))
expect('the mark starts at its first byte', function() return vim.diagnostic.get(0)[1].col == #BEFORE end)

vim.api.nvim_win_set_cursor(0, { 3, #BEFORE + 3 })
vim.lsp.buf.hover()
expect('the hover shows the source and the distance', function()
  local window = vim.b[draft].lsp_floating_preview
  local text = window and table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true))
  return text and text:find('緑のカーテン') and text:find('Distance') and not text:find('<mark>')
end)
vim.cmd.fclose()

local function at_the_passage()
  local cursor = vim.api.nvim_win_get_cursor(0)
  return vim.fn.expand('%:t') == '緑のカーテン.md' and vim.startswith(line(cursor[1]):sub(cursor[2] + 1), '植物の葉')
end
for what, open in pairs({
  ['go-to-definition'] = vim.lsp.buf.definition,
  ['the quick-fix'] = function() choose('Open the source') end,
}) do
  open()
  expect(what .. ' opens the source at the passage', at_the_passage)
  vim.api.nvim_set_current_buf(draft)
  vim.api.nvim_win_set_cursor(0, { 3, #BEFORE + 3 })
end

choose('Mark as a quotation')
expect('quoting and citing removes the mark', marked())
assert(line(3) == BEFORE .. '「' .. LEAVES:sub(1, -#'。' - 1) .. '」[@curtain2024]。', line(3))
vim.cmd("silent undo")
expect('undoing brings it back', marked('reuse/verbatim'))

vim.api.nvim_buf_set_lines(0, 2, 3, true, { LAWN .. '[@uchimizu2023]。' })
expect('a wrong citation is marked', marked('citation/wrong-source'))
vim.api.nvim_win_set_cursor(0, { 3, vim.diagnostic.get(0)[1].col + 1 })
choose('Cite shibafu2022')
expect('its fix removes the mark', marked())

vim.api.nvim_buf_set_lines(0, 2, 3, true, { LAWN .. '。' })
vim.api.nvim_win_set_cursor(0, { 3, 3 })
vim.ui.select = function(items, _, chosen) chosen(items[1], 1) end
choose('Find a source')
expect('finding a source cites it', function() return line(3) == LAWN .. '[@shibafu2022]。' end)

vim.api.nvim_buf_set_lines(0, 2, 3, true, { TIDES })
vim.fn.writefile({ TIDES }, 'references/tides.txt')
expect('a source dropped into the library shows', marked('reuse/verbatim'))

local bibliography = vim.fn.bufadd('references.bib')
vim.fn.bufload(bibliography)
vim.api.nvim_buf_set_lines(bibliography, 0, 0, true, { '% Not saved yet.', '', '' })
local entries = vim.api.nvim_buf_get_lines(bibliography, 0, -1, true)
choose('Mark as a quotation')
expect('a new entry goes after those of an unsaved bibliography', function()
  local lines = vim.api.nvim_buf_get_lines(bibliography, 0, -1, true)
  return vim.deep_equal(vim.list_slice(lines, 1, #entries), entries) and vim.list_contains(lines, '@misc{tides,')
end)
vim.cmd('silent wall')
expect('saving it settles the citation', function() return line(3):find('@tides') and marked()() end)

vim.api.nvim_buf_set_lines(0, 2, 3, true, { TIDES })
expect('the passage is marked again', marked('reuse/verbatim'))
choose('Dismiss this finding')
expect('dismissing removes the mark', marked())

local client = vim.lsp.get_clients({ name = 'tenkyo' })[1]
client:stop()
expect('the server stops', function() return not vim.lsp.get_client_by_id(client.id) end)
