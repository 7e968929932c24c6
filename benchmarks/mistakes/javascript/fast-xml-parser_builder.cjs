const assert = require('node:assert/strict');
const { XMLBuilder, XMLParser } = require('fast-xml-parser');

const builder = new XMLBuilder({
  ignoreAttributes: false, format: true, indentBy: '  ',
  suppressEmptyNode: true, cdataPropName: '__cdata',
});
const xml = builder.build({ note: { '@_lang': 'en', to: ['Ada', 'Bob'], body: { __cdata: '1 < 2' }, draft: '' } });
assert.match(xml, /<note lang="en">/);
assert.match(xml, /<draft\/>/);
assert.deepEqual(new XMLParser().parse(xml).note.to, ['Ada', 'Bob']);
