// Connects the controls, the two editors and the worker. The styles read `data-state` and `aria-busy`.

import { history, historyKeymap, isolateHistory } from '@codemirror/commands';
import { indentOnInput } from '@codemirror/language';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { countRows, summaryOf } from './counts.js';
import { byId } from './dom.js';
import { createEditor, goToNext, setMarks } from './editor.js';
import type { Stop } from './editor.js';
import type { Inspection, Request } from './inspect.js';
import { inspector } from './inspector.js';
import { notesFor, placeOf } from './notes.js';
import { createOutput, showOutput } from './output.js';
import { samples } from './samples.js';

const typingPauseMs = 120;

const advice = {
  any: 'Every loop ends, under any compiler that keeps the meaning of WGSL.',
  dawn: "Chrome adds no counter to a respelled loop. Loops without a proof rely on Dawn's.",
  wgpu: 'For wgpu with force_loop_bounding off. Keep its other checks on, and on GL all of them.',
};

const sample = byId('sample', HTMLSelectElement);
const consumers = byId('consumer', HTMLFormElement);
const nextLoop = byId('next-loop', HTMLButtonElement);
const nextChange = byId('next-change', HTMLButtonElement);
const copy = byId('copy', HTMLButtonElement);
const showError = byId('show-error', HTMLButtonElement);
const setText = (id: string, text: string): void => {
  byId(id, HTMLElement).textContent = text;
};

// What was typed or pasted last stays on offer, so that picking a sample loses nothing.
const yours = new Option('Your shader');
let stops: Record<'loops' | 'changes' | 'error', Stop[]> = { loops: [], changes: [], error: [] };

const inspect = inspector(show);
const output = createOutput(byId('output', HTMLElement));
const shader = createEditor(byId('shader', HTMLElement), 'Shader in WGSL', [
  history(),
  keymap.of(historyKeymap),
  indentOnInput(),
  placeholder('Paste a WGSL shader, or pick a sample.'),
  EditorView.updateListener.of(({ docChanged, state, transactions }) => {
    if (!docChanged) return;
    const isPicked = transactions.some((transaction) => transaction.isUserEvent('pick'));
    if (!isPicked) {
      yours.value = state.doc.toString();
      sample.prepend(yours);
      yours.selected = true;
    }
    refresh(isPicked ? 0 : typingPauseMs);
  }),
]);

function consumer(): Request['consumer'] {
  const value = new FormData(consumers).get('for');
  return value === 'dawn' || value === 'wgpu' ? value : undefined;
}

function refresh(delay: number): void {
  document.body.ariaBusy = 'true';
  copy.textContent = 'Copy';
  copy.disabled = nextChange.disabled = nextLoop.disabled = showError.disabled = true;
  inspect({ code: shader.state.doc.toString(), consumer: consumer() }, delay);
}

function show(inspection: Inspection): void {
  const { loops, problem } = inspection;
  const { text, changes } = inspection.output ?? {};
  const isEmpty = shader.state.doc.toString().trim() === '' && !problem;
  const error = problem ? `${problem.line ? `Error at ${placeOf(problem)}` : 'Error'}: ${problem.message}` : '';

  shader.dispatch({ effects: setMarks.of(notesFor(shader.state, inspection)) });
  stops = {
    loops: (loops ?? []).map((loop) => ({ offset: loop.offset, words: `${placeOf(loop)}: ${loop.verdict}: ${loop.reason}` })),
    changes: text === undefined ? [] : showOutput(output, text, changes ?? []),
    error: problem?.offset === undefined ? [] : [{ offset: problem.offset, words: error }],
  };

  byId('counts', HTMLElement).replaceChildren(...countRows(inspection));
  setText('summary', isEmpty ? 'The shader is empty.' : `${loops ? summaryOf(loops) : ''} ${error}`);
  setText('notice', isEmpty ? 'The hardened shader will appear here.' : error);
  const marking = changes === undefined ? 'Too many changes to mark. ' : changes.length === 0 ? 'Nothing is changed. ' : '';
  setText('advice', problem || isEmpty ? '' : marking + advice[consumer() ?? 'any']);

  copy.disabled = isEmpty || text === undefined;
  nextLoop.disabled = stops.loops.length === 0;
  nextChange.disabled = stops.changes.length === 0;
  showError.hidden = showError.disabled = stops.error.length === 0;
  document.body.dataset.state = isEmpty ? 'empty' : !problem ? 'hardened' : loops ? 'analyzed' : 'refused';
  document.body.ariaBusy = 'false';
}

function pick(): void {
  shader.dispatch({
    changes: { from: 0, to: shader.state.doc.length, insert: sample.value },
    selection: { anchor: 0 },
    scrollIntoView: true,
    userEvent: 'pick',
    annotations: isolateHistory.of('full'),
  });
  output.scrollDOM.scrollTop = 0;
}

async function copyOutput(): Promise<void> {
  await navigator.clipboard.writeText(output.state.doc.toString());
  copy.textContent = 'Copied';
}

// Browsers may refuse the clipboard, as on a host without HTTPS.
function selectOutput(): void {
  output.dispatch({ selection: { anchor: 0, head: output.state.doc.length } });
  output.focus();
  setText('advice', 'The browser refused the clipboard. The output is selected, for you to copy.');
}

sample.onchange = pick;
consumers.onchange = () => {
  refresh(0);
};
copy.onclick = () => copyOutput().catch(selectOutput);
nextLoop.onclick = () => {
  goToNext(shader, stops.loops);
};
nextChange.onclick = () => {
  goToNext(output, stops.changes);
};
showError.onclick = () => {
  goToNext(shader, stops.error);
  shader.focus();
};

sample.append(...Object.entries(samples).map(([title, code]) => new Option(title, code)));
pick();
