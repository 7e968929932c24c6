import assert from 'node:assert/strict';
import { mkdtemp, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import winston from 'winston';

const filename = join(await mkdtemp(join(tmpdir(), 'winston-')), 'app.log');
const { combine, label, printf, splat } = winston.format;
const skipPrivate = winston.format((info) => (info.private ? false : info));
const logger = winston.createLogger({
  format: combine(skipPrivate(), label({ label: 'jobs' }), splat(), printf((i) => `[${i.label}] ${i.level}: ${i.message}`)),
  transports: [new winston.transports.File({ filename, maxsize: 1_000_000, maxFiles: 3, tailable: true })],
});
logger.warn('%d jobs late', 3);
logger.log({ level: 'info', message: 'hidden', private: true });
await setTimeout(300);
logger.close();
assert.equal((await readFile(filename, 'utf8')).trim(), '[jobs] warn: 3 jobs late');
