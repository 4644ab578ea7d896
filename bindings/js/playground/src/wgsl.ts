// Colours and indentation for WGSL. The colours themselves are in editor.css.

import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { simpleMode } from '@codemirror/legacy-modes/mode/simple-mode';
import type { Extension } from '@codemirror/state';
import { classHighlighter } from '@lezer/highlight';

const keywords = `alias break case const const_assert continue continuing default diagnostic discard else enable
  false fn for if let loop override requires return struct switch true var while`.split(/\s+/);

const opensComment = { regex: /\/\*/, token: 'comment', push: 'comment' };

const mode = simpleMode({
  start: [
    { regex: /\/\/.*/, token: 'comment' },
    opensComment,
    { regex: /@\w+|#.*/, token: 'meta' },
    { regex: new RegExp(`(?:${keywords.join('|')})\\b`), token: 'keyword' },
    { regex: /(?:bool|[fiu]\d\d|vec\d\w?|mat\dx\d\w?|array|atomic|ptr|sampler|texture_\w+)\b/, token: 'typeName' },
    { regex: /\.?\d(?:[ep][+-]\d|[\w.])*/, token: 'number' },
    { regex: /\w+/, token: null },
    { regex: /[{(]/, indent: true },
    { regex: /[})]/, dedent: true },
  ],
  comment: [opensComment, { regex: /\*\//, token: 'comment', pop: true }, { regex: /[^*/]+|./, token: 'comment' }],
  languageData: { commentTokens: { line: '//' }, indentOnInput: /^\s*\}$/ },
});

export const wgsl: Extension = [StreamLanguage.define(mode), syntaxHighlighting(classHighlighter)];
