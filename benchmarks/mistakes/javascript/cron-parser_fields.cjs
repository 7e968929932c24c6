const assert = require('node:assert/strict');
const { CronExpressionParser, CronFieldCollection } = require('cron-parser');

const schedule = CronExpressionParser.parse('*/15 8 * * *', {
  currentDate: '2024-01-01T00:00:00Z', endDate: '2024-01-01T23:00:00Z', tz: 'UTC',
});
const changed = CronFieldCollection.from(schedule.fields, { hour: [10], minute: [30] });
assert.deepEqual(schedule.fields.minute.values, [0, 15, 30, 45]);
assert.equal(changed.stringify(), '30 10 * * *');
assert.equal(schedule.take(4).length, 4);
assert.equal(schedule.hasNext(), false);
