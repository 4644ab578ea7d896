// Verdicts and errors, each under its line of the shader.

import type { EditorState, Range } from '@codemirror/state';
import { Decoration } from '@codemirror/view';
import type { DecorationSet } from '@codemirror/view';
import type { Action, Position } from 'loopguard';
import { counted, element } from './dom.js';
import { block, marks } from './editor.js';
import type { Inspection, PlacedLoop } from './inspect.js';

const actions: Readonly<Record<Action, string>> = {
  none: 'no guard',
  'entry-check': 'gets an entry check: one test before the loop',
  counter: 'gets a counter',
  volatile: 'gets a volatile write',
  respelled: 'respelled',
  'consumer-counter': "left to Dawn's counter",
};

const verdictNotes = new WeakSet<Decoration>();

/** Trips are shown only while the number is exact. */
function tripsOf({ tripCount, maxTripCount }: PlacedLoop): string {
  if (maxTripCount === null || !Number.isSafeInteger(maxTripCount)) return '';
  return tripCount === null ? `at most ${counted(maxTripCount, 'trip')}` : counted(tripCount, 'trip');
}

export function placeOf({ file, line, column }: Position): string {
  return file ? `${file}:${line}:${column}` : `line ${line}, column ${column}`;
}

function noteAt(state: EditorState, offset: number, kind: string, facts: string[], text: string): Range<Decoration>[] {
  const draw = (): HTMLElement => {
    const head = [element('strong', '', kind), ' ', element('span', 'facts', facts.filter(Boolean).join(' · '))];
    return element('div', `note ${kind}`, element('div', 'result', ...head, element('p', '', text)));
  };
  const note = block(1, draw);
  if (kind !== 'error') verdictNotes.add(note);
  const lineEnd = state.doc.lineAt(offset).to;
  const wordEnd = Math.min(Math.max(state.wordAt(offset)?.to ?? 0, offset + 1), lineEnd);
  const underline = Decoration.mark({ class: `subject ${kind}` });
  return wordEnd > offset ? [note.range(lineEnd), underline.range(offset, wordEnd)] : [note.range(lineEnd)];
}

function loopNotes(state: EditorState, loops: readonly PlacedLoop[]): Range<Decoration>[] {
  const lines = loops.map(({ offset }) => state.doc.lineAt(offset).number);
  return loops.flatMap((loop, index) => {
    // The gutter tells the place, unless there is a `#line` or the line has several loops.
    const isPlain = !loop.file && loop.line === lines[index] && ![lines[index - 1], lines[index + 1]].includes(loop.line);
    const facts = [loop.actionReason || actions[loop.action], tripsOf(loop), isPlain ? '' : placeOf(loop)];
    return noteAt(state, loop.offset, loop.verdict, facts, loop.reason);
  });
}

/** Most keystrokes leave a shader invalid. Its old verdicts then keep their room, blank, so that no line jumps. */
export function notesFor(state: EditorState, { loops, problem }: Inspection): DecorationSet {
  const add = loopNotes(state, loops ?? []);
  if (problem?.offset !== undefined) add.push(...noteAt(state, problem.offset, 'error', [placeOf(problem)], problem.message));
  return state.field(marks).update({ add, sort: true, filter: (_from, _to, mark) => !loops && verdictNotes.has(mark) });
}
