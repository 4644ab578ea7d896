// Checks a caller's options, and hands them to the C API.

import type { Instance, Pointer } from './c_api.js';
import { type HardenOptions, LoopguardError } from './types.js';

interface Option<T> {
  /** What the value must be, for a message. */
  wants: string;
  accepts(value: unknown): boolean;
  set(instance: Instance, options: Pointer, value: T): void;
}

const CONSUMERS = { dawn: 1, wgpu: 2 };

function flag(name: 'entry_checks' | 'keep_source' | 'open_module' | 'report' | 'signed_wrap'): Option<boolean> {
  return {
    wants: 'true or false',
    accepts: (value) => typeof value === 'boolean',
    set({ c }, options, value) {
      c[`loopguard_options_set_${name}`](options, value);
    },
  };
}

const OPTIONS: { [Key in keyof HardenOptions]-?: Option<NonNullable<HardenOptions[Key]>> } = {
  name: {
    wants: 'a string',
    accepts: (value) => typeof value === 'string',
    set(instance, options, name) {
      instance.c.loopguard_options_set_name(options, instance.lend(name)[0]);
    },
  },
  for: {
    wants: '"dawn" or "wgpu"',
    accepts: (value) => typeof value === 'string' && Object.hasOwn(CONSUMERS, value),
    set({ c }, options, consumer) {
      c.loopguard_options_set_consumer(options, CONSUMERS[consumer]);
    },
  },
  overrides: {
    wants: 'an object of names and values',
    accepts: (value) => Object.prototype.toString.call(value) === '[object Object]',
    set(instance, options, overrides) {
      for (const [name, value] of Object.entries(overrides)) {
        instance.c.loopguard_options_add_override(options, instance.lend(name)[0], instance.lend(String(value))[0]);
      }
    },
  },
  counterStart: {
    wants: 'a whole number from 0 to 2^64 - 1',
    accepts: (value) =>
      (typeof value === 'bigint' || (typeof value === 'number' && Number.isInteger(value))) &&
      value >= 0 &&
      value < 2 ** 64,
    set({ c }, options, trips) {
      c.loopguard_options_set_counter_start(options, BigInt(trips));
    },
  },
  entryChecks: flag('entry_checks'),
  keepSource: flag('keep_source'),
  openModule: flag('open_module'),
  report: flag('report'),
  signedWrap: flag('signed_wrap'),
};

/**
 * Returns a function that makes the C API's object for these options. A misspelt option is an
 * error, since without it a proof might assume what the caller meant to forbid.
 */
export function checkOptions(given: HardenOptions): (instance: Instance) => Pointer {
  const settings: [Option<unknown>, unknown][] = [];
  for (const [key, value] of Object.entries<unknown>({ ...given })) {
    if (!Object.hasOwn(OPTIONS, key)) {
      throw new LoopguardError(`unknown option '${key}'; there are ${Object.keys(OPTIONS).join(', ')}`, 'bad-options');
    }
    if (value === undefined) continue;
    const option = OPTIONS[key as keyof HardenOptions];
    if (!option.accepts(value)) throw new LoopguardError(`the option '${key}' must be ${option.wants}`, 'bad-options');
    settings.push([option, value]);
  }
  return (instance) => {
    const options = instance.c.loopguard_options_create();
    for (const [option, value] of settings) option.set(instance, options, value);
    return options;
  };
}
