const assert = require('node:assert/strict');
const { DateTime, Duration, Interval } = require('luxon');

const opening = DateTime.utc(2024, 5, 6, 9);
const day = Interval.after(opening, { hours: 8 });
const lunch = Interval.fromDateTimes(opening.set({ hour: 12 }), opening.set({ hour: 13 }));
const slots = day.difference(lunch).flatMap((part) => part.splitBy({ minutes: 30 }));
const length = Duration.fromObject({ minutes: 150 }, { locale: 'en' }).rescale();

assert.equal(slots.length, 14);
assert.ok(day.engulfs(lunch));
assert.equal(length.toHuman({ unitDisplay: 'long' }), '2 hours, 30 minutes');
