import assert from 'node:assert/strict';
import { test } from 'node:test';

import { DUMP_SHADERS } from './support/browser.js';
import { countersIn, openSite } from './support/site.js';
import { openTfjs } from './support/tfjs.js';

test('TensorFlow.js gives the same bits with wrapDevice, and Dawn adds far fewer counters', async (t) => {
  const site = await openSite({}, DUMP_SHADERS);
  t.after(site.close);
  const [plain, wrapped] = await Promise.all([openTfjs(site, false), openTfjs(site, true)]);
  const totals = { before: 0, after: 0 };
  for (const name of plain.names) {
    const [theirs, ours] = await Promise.all([plain.run(name), wrapped.run(name)]);
    const [before, after] = [countersIn(theirs.log), countersIn(ours.log)];
    t.diagnostic(`${name}: ${before} counters, then ${after}`);
    assert.ok(theirs.distinct > 100, name);
    assert.equal(ours.hash, theirs.hash, name);
    assert.match(ours.log.join(), /OpEntryPoint/, `${name} was not dumped`);
    assert.ok(after < before, name);
    totals.before += before;
    totals.after += after;
  }
  assert.ok(totals.after * 5 <= totals.before, JSON.stringify(totals));
});
