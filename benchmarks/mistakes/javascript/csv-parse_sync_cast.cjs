const assert = require('node:assert/strict');
const { parse } = require('csv-parse/sync');

const input = '\ufeffName;Qty\n# stock\n Apple ; 3\n\n"Pear; green";5\n';
const records = parse(input, {
  bom: true, delimiter: ';', comment: '#', trim: true, skip_empty_lines: true,
  columns: (header) => header.map((name) => name.toLowerCase()),
  cast: (value, context) => (context.column === 'qty' ? Number(value) : value),
});
assert.deepEqual(records, [{ name: 'Apple', qty: 3 }, { name: 'Pear; green', qty: 5 }]);
