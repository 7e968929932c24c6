import assert from 'node:assert/strict';
import { CronExpressionParser } from 'cron-parser';

const schedule = CronExpressionParser.parse('0 9 * * 1-5', {
  currentDate: '2024-05-03T12:00:00Z',
  tz: 'Europe/London',
});
assert.equal(schedule.next().toISOString(), '2024-05-06T08:00:00.000Z');
assert.deepEqual(schedule.take(2).map((date) => date.toDate().getUTCDate()), [7, 8]);
assert.ok(schedule.hasNext());
assert.ok(schedule.includesDate(new Date('2024-05-10T08:00:00Z')));
