// The two calls, and their results as plain objects.

import type { Exports, Instance, Pointer } from './c_api.js';
import { withInstance } from './instance.js';
import { checkOptions } from './options.js';
import { type Hardened, type HardenOptions, type Loop, LoopguardError, type Options } from './types.js';

// By their values in loopguard_c.h.
const FAILURES = [undefined, 'refused', 'bad-options', 'internal'] as const;
const VERDICTS = ['unknown', 'conditional', 'finite'] as const;
const ACTIONS = ['none', 'entry-check', 'counter', 'volatile', 'respelled', 'consumer-counter'] as const;
const ASSUMPTIONS = ['signed-wrap', 'known-call-sites'] as const; // By bit.

function nameOf<Name>(names: readonly Name[], value: number): Name {
  if (value >= names.length) throw new RangeError(`${value} is none of ${names.join(', ')}`);
  return names[value] as Name;
}

function readLoops(instance: Instance, result: Pointer): Loop[] {
  const { c } = instance;
  const slot = instance.borrow(8);
  const count = (get: Exports['loopguard_loop_trip_count'], loop: Pointer): number | null =>
    get(loop, slot) ? Number(instance.uint64(slot)) : null;
  const loops: Loop[] = [];
  for (let loop; (loop = c.loopguard_result_loop(result, loops.length)); ) {
    const assumed = c.loopguard_loop_assumptions(loop);
    loops.push({
      function: instance.string(c.loopguard_loop_function(loop)),
      line: c.loopguard_loop_line(loop),
      column: c.loopguard_loop_column(loop),
      file: instance.string(c.loopguard_loop_file(loop)),
      inputLine: c.loopguard_loop_input_line(loop),
      depth: c.loopguard_loop_depth(loop),
      verdict: nameOf(VERDICTS, c.loopguard_loop_verdict(loop)),
      tripCount: count(c.loopguard_loop_trip_count, loop),
      maxTripCount: count(c.loopguard_loop_max_trip_count, loop),
      reason: instance.string(c.loopguard_loop_reason(loop)),
      assumptions: ASSUMPTIONS.filter((_, bit) => assumed & (1 << bit)),
      action: nameOf(ACTIONS, c.loopguard_loop_action(loop)),
      actionReason: instance.string(c.loopguard_loop_action_reason(loop)),
    });
  }
  return loops;
}

function readResult(instance: Instance, result: Pointer): Hardened | LoopguardError {
  const { c } = instance;
  const failure = nameOf(FAILURES, c.loopguard_result_status(result));
  if (!failure) {
    const output = instance.string(c.loopguard_result_output(result), c.loopguard_result_output_size(result));
    return { output, loops: readLoops(instance, result) };
  }
  // The library stops at its first error.
  const diagnostic = c.loopguard_result_diagnostic(result, 0);
  return new LoopguardError(instance.string(c.loopguard_diagnostic_text(diagnostic)), failure, [
    {
      line: c.loopguard_diagnostic_line(diagnostic),
      column: c.loopguard_diagnostic_column(diagnostic),
      file: instance.string(c.loopguard_diagnostic_file(diagnostic)),
      message: instance.string(c.loopguard_diagnostic_message(diagnostic)),
    },
  ]);
}

function run(call: 'loopguard_harden' | 'loopguard_analyze', code: string, given: HardenOptions): Hardened {
  if (typeof code !== 'string') throw new TypeError('the shader must be a string of WGSL');
  const createOptions = checkOptions(given);
  const outcome = withInstance((instance) => {
    const options = createOptions(instance);
    const result = instance.c[call](...instance.lend(code), options);
    const read = readResult(instance, result);
    instance.c.loopguard_result_destroy(result);
    instance.c.loopguard_options_destroy(options);
    instance.release();
    return read;
  });
  if (outcome instanceof LoopguardError) throw outcome;
  return outcome;
}

/**
 * Makes every loop of a WGSL shader end.
 * @throws {LoopguardError} The next call is not affected.
 */
export function harden(code: string, options: HardenOptions = {}): Hardened {
  return run('loopguard_harden', code, options);
}

/**
 * The verdict on each loop of a WGSL shader, in source order.
 * @throws {LoopguardError} The next call is not affected.
 */
export function analyze(code: string, options: Options = {}): Loop[] {
  return run('loopguard_analyze', code, options).loops;
}
