import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';

const md = new MarkdownIt({ html: false, linkify: true, typographer: true, breaks: true });
md.renderer.rules.link_open = (tokens, index, options, _env, self) => {
  tokens[index].attrSet('target', '_blank');
  tokens[index].attrJoin('rel', 'noopener');
  return self.renderToken(tokens, index, options);
};
const html = md.render('See https://example.com (c)\n<b>raw</b>');
assert.match(html, /target="_blank" rel="noopener"/);
assert.match(html, /©<br>/);
assert.match(html, /&lt;b&gt;/);
