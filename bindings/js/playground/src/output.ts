// The hardened shader, with its changes marked. Removed lines are drawn between its lines, and are not in its text.

import { EditorState, Text } from '@codemirror/state';
import type { Range } from '@codemirror/state';
import { Decoration, EditorView } from '@codemirror/view';
import { counted, element } from './dom.js';
import { block, createEditor, setMarks } from './editor.js';
import type { Stop } from './editor.js';
import type { Change } from './inspect.js';

const addedLine = Decoration.line({ class: 'added', attributes: { role: 'insertion' } });

export function createOutput(parent: HTMLElement): EditorView {
  // Without `inputmode`, a touch would bring up a keyboard that can type nothing.
  const attributes = EditorView.contentAttributes.of({ inputmode: 'none' });
  return createEditor(parent, 'Hardened shader', [EditorState.readOnly.of(true), attributes]);
}

/** Gives the places of the changes. */
export function showOutput(view: EditorView, output: string, changes: readonly Change[]): Stop[] {
  const text = Text.of(output.split('\n'));
  const marks: Range<Decoration>[] = [];
  const stops = changes.map(({ line, added, removed }) => {
    const offset = line > text.lines ? text.length : text.line(line).from;
    const draw = (): HTMLElement => element('div', '', ...removed.map((old) => element('del', 'cm-line', old)));
    if (removed.length > 0) marks.push(block(line > text.lines ? 1 : -1, draw).range(offset));
    for (let at = line; at < line + added; at++) marks.push(addedLine.range(text.line(at).from));
    return { offset, words: `Line ${line}: ${counted(added, 'line')} added, ${removed.length} removed` };
  });
  const scroll = view.scrollSnapshot();
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    effects: setMarks.of(Decoration.set(marks, true)),
  });
  view.dispatch({ effects: scroll }); // On its own, so that it is clipped to the new text.
  return stops;
}
