import assert from 'node:assert/strict';
import * as d3 from 'd3';

const data = d3.csvParse('date,value\n2024-01-01,0\n2024-01-02,50\n2024-01-03,98', d3.autoType);
const x = d3.scaleUtc().domain(d3.extent(data, (d) => d.date)).range([0, 200]);
const y = d3.scaleLinear().domain([0, d3.max(data, (d) => d.value)]).nice().range([100, 0]);
const line = d3.line().x((d) => x(d.date)).y((d) => y(d.value)).curve(d3.curveLinear).digits(1);
assert.equal(line(data), 'M0,100L100,50L200,2');
assert.deepEqual(y.ticks(2), [0, 50, 100]);
assert.equal(d3.utcFormat('%b %d')(x.invert(100)), 'Jan 02');
