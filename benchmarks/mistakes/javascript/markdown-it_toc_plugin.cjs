const assert = require('node:assert/strict');
const markdownit = require('markdown-it');

function toc(md) {
  md.core.ruler.push('toc', (state) => {
    state.env.toc = state.tokens.flatMap((token, i) => (token.type === 'heading_open' ? [state.tokens[i + 1].content] : []));
  });
}
const md = markdownit('commonmark', { highlight: (code) => `<mark>${md.utils.escapeHtml(code)}</mark>` }).enable(['table', 'strikethrough']).use(toc);
const env = {};
const html = md.render('# Intro\n\n## Usage\n\n```js\n1 < 2\n```', env);
assert.deepEqual(env.toc, ['Intro', 'Usage']);
assert.match(html, /<mark>1 &lt; 2/);
assert.equal(md.renderInline('~~old~~'), '<s>old</s>');
