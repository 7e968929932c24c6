import assert from 'node:assert/strict';
import { Readable } from 'node:stream';
import { parse } from 'csv-parse';

const parser = parse({ columns: true, skip_records_with_error: true, info: true });
const skipped = [];
parser.on('skip', (error) => skipped.push(error.code));
const ids = [];
for await (const { record } of Readable.from(['id,name\n1,Ada\n', '2\n3,Cy\n']).pipe(parser)) {
  ids.push(record.id);
}
assert.deepEqual(ids, ['1', '3']);
assert.deepEqual(skipped, ['CSV_RECORD_INCONSISTENT_COLUMNS']);
assert.equal(parser.info.records, 2);
