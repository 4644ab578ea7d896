// The figures: the loops by verdict, and the guards that each compiler gives them.

import type { Action, Loop } from 'loopguard';
import { counted, element } from './dom.js';
import type { Inspection } from './inspect.js';

export function summaryOf(loops: readonly Loop[]): string {
  if (loops.length === 0) return 'No loops, so nothing to guard.';
  const parts = ['finite', 'conditional', 'unknown'].map(
    (verdict) => `${loops.filter((loop) => loop.verdict === verdict).length.toLocaleString('en')} ${verdict}`,
  );
  return `${counted(loops.length, 'loop')}: ${parts.join(', ')}.`;
}

export function countRows({ loops, tintCounters }: Inspection): HTMLElement[] {
  const row = (name: string, counters: number | undefined, remark: string): HTMLElement => {
    const bar = element('span', 'share');
    bar.style.setProperty('--share', String((counters ?? 0) / (loops?.length || 1)));
    const cells = [element('td', 'count', String(counters ?? '–')), element('td', '', bar), element('td', 'remark', remark)];
    return element('tr', '', element('th', '', name), ...cells);
  };
  const given = (...actions: Action[]): number | undefined => loops?.filter(({ action }) => actions.includes(action)).length;
  const checks = given('entry-check');
  return [
    row('naga', loops?.length, 'Firefox, wgpu'),
    row('Tint', tintCounters, loops && tintCounters === undefined ? 'not standard WGSL' : 'Chrome, Edge'),
    row('loopguard', given('counter', 'consumer-counter'), checks ? `+ ${counted(checks, 'entry check')}` : ''),
  ];
}
