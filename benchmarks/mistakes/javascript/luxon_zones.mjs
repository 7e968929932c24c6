import assert from 'node:assert/strict';
import { DateTime } from 'luxon';

const start = DateTime.fromISO('2024-03-30T09:00', { zone: 'Europe/Paris', locale: 'en-US' });
const next = start.plus({ days: 1 });
const parsed = DateTime.fromFormat('31/03/2024 07:00', 'dd/MM/yyyy HH:mm', { zone: 'utc' });

assert.equal(next.diff(start, 'hours').hours, 23);
assert.equal(next.setZone('America/New_York').toFormat('HH:mm'), '03:00');
assert.equal(parsed.toISO({ suppressMilliseconds: true }), '2024-03-31T07:00:00Z');
assert.equal(start.startOf('week', { useLocaleWeeks: true }).toISODate(), '2024-03-24');
assert.equal(next.toRelative({ base: start, unit: 'hours' }), 'in 23 hours');
