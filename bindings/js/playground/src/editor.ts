// What the shader's editor and the output's have in common.

import { defaultKeymap } from '@codemirror/commands';
import { StateEffect, StateField } from '@codemirror/state';
import type { Extension } from '@codemirror/state';
import { Decoration, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers, WidgetType } from '@codemirror/view';
import type { DecorationSet } from '@codemirror/view';
import { wgsl } from './wgsl.js';

export const setMarks = StateEffect.define<DecorationSet>();

/** What is drawn into the text. It moves with edits, until `setMarks` or a whole new text replaces it. */
export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(value, { effects, changes }) {
    const isNewText = changes.touchesRange(0) && changes.touchesRange(changes.length);
    return effects.find((effect) => effect.is(setMarks))?.value ?? (isNewText ? Decoration.none : value.map(changes));
  },
  provide: (field) => EditorView.decorations.from(field),
});

class Block extends WidgetType {
  constructor(readonly toDOM: () => HTMLElement) {
    super();
  }
}

/** An element between two lines. `side` is -1 at the start of the later one, or 1 at the end of the earlier. */
export function block(side: -1 | 1, draw: () => HTMLElement): Decoration {
  return Decoration.widget({ widget: new Block(draw), block: true, side });
}

/** Tab is not bound, so that it leaves the editor. */
export function createEditor(parent: HTMLElement, label: string, extensions: Extension): EditorView {
  return new EditorView({
    parent,
    extensions: [
      extensions,
      wgsl,
      marks,
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      keymap.of(defaultKeymap),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label }),
    ],
  });
}

/** Somewhere to send the cursor, and what a screen reader says on arrival. */
export interface Stop {
  offset: number;
  words: string;
}

/** Goes to the first stop after the cursor, or round to the very first. */
export function goToNext(view: EditorView, stops: readonly Stop[]): void {
  const stop = stops.find(({ offset }) => offset > view.state.selection.main.head) ?? stops[0];
  if (!stop) return;
  view.dispatch({
    selection: { anchor: stop.offset },
    effects: [EditorView.scrollIntoView(stop.offset, { y: 'nearest', yMargin: 120 }), EditorView.announce.of(stop.words)],
  });
}
