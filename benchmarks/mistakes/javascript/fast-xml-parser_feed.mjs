import assert from 'node:assert/strict';
import { XMLParser, XMLValidator } from 'fast-xml-parser';

const xml = '<?xml version="1.0"?><s:shop xmlns:s="urn:shop"><s:item id="7"><price>9.5</price><zip>01234</zip></s:item></s:shop>';
const parser = new XMLParser({
  ignoreAttributes: false, attributeNamePrefix: '@_', parseAttributeValue: true,
  removeNSPrefix: true, ignoreDeclaration: true,
  numberParseOptions: { leadingZeros: false, hex: false },
  isArray: (name) => name === 'item',
});
assert.equal(XMLValidator.validate(xml), true);
assert.deepEqual(parser.parse(xml).shop.item, [{ '@_id': 7, price: 9.5, zip: '01234' }]);
