import assert from 'node:assert/strict';
import * as d3 from 'd3';

const sales = [{ region: 'N', item: 'a', n: 30 }, { region: 'N', item: 'b', n: 20 }, { region: 'S', item: 'a', n: 50 }];
const grouped = d3.rollup(sales, (rows) => d3.sum(rows, (d) => d.n), (d) => d.region, (d) => d.item);
const root = d3.hierarchy(grouped).sum(([, value]) => value).sort((a, b) => b.value - a.value);
d3.treemap().tile(d3.treemapSquarify).size([100, 100]).padding(0).round(true)(root);
assert.equal(root.value, 100);
assert.equal(root.leaves().length, 3);
assert.equal(d3.sum(root.leaves(), (d) => (d.x1 - d.x0) * (d.y1 - d.y0)), 10_000);
