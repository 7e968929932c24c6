import assert from 'node:assert/strict';
import { all, create, unit } from 'mathjs';

const math = create(all, { number: 'BigNumber', precision: 32 });
math.import({ withTax: (amount) => math.multiply(amount, math.bignumber('1.2')) });
const speed = unit(90, 'km/h').to('m/s');
assert.equal(math.evaluate('0.1 + 0.2').toString(), '0.3');
assert.equal(math.format(math.evaluate('withTax(10)'), { notation: 'fixed', precision: 2 }), '12.00');
assert.equal(speed.format({ precision: 3 }), '25 m / s');
assert.equal(math.fraction(1, 3).add(math.fraction(1, 6)).toFraction(), '1/2');
