// All that the page shows of one shader, as data. It runs in the worker.

import { diffArrays } from 'diff';
import { analyze, harden, LoopguardError } from 'loopguard';
import type { Diagnostic, Loop, Options } from 'loopguard';

/** `code` has its lines ended by LF alone, as the editor gives them. */
export interface Request {
  code: string;
  consumer: Options['for'];
}

/** With its index in `code`. */
export type PlacedLoop = Loop & { offset: number };
export type Problem = Diagnostic & { offset?: number };

/** At the output's `line`, from 1, `added` lines stand in place of those that were `removed`. */
export interface Change {
  line: number;
  added: number;
  removed: string[];
}

export interface Inspection {
  /** Missing if the shader was not read. */
  loops?: PlacedLoop[];
  /** Missing if the shader is not standard WGSL. */
  tintCounters?: number | undefined;
  /** It has no `changes` if they are too many to find quickly. */
  output?: { text: string; changes: Change[] | undefined };
  /** Why there is no output. */
  problem?: Problem;
}

function attempt<T>(call: () => T): T | LoopguardError {
  try {
    return call();
  } catch (error) {
    if (error instanceof LoopguardError) return error;
    throw error;
  }
}

/** Turns positions, which must come in order, into indices. WGSL has more line breaks than the editor. */
function offsetsIn(code: string): (line: number, column: number) => number {
  const at = { offset: code.startsWith('\ufeff') ? 1 : 0, line: 1, column: 1 };
  return (line, column) => {
    while (at.offset < code.length && (at.line < line || (at.line === line && at.column < column))) {
      const character = String.fromCodePoint(code.codePointAt(at.offset) ?? 0);
      at.offset += character.length;
      at.column++;
      if ('\n\v\f\x85\u2028\u2029'.includes(character)) [at.line, at.column] = [at.line + 1, 1];
    }
    return at.offset;
  };
}

/** A diagnostic's line is the one that `#line` gives it. So each is made to tell the truth, and we ask again. */
function inputLineOf(diagnostic: Diagnostic, { code, consumer }: Request): number {
  const truthful = code
    .split('\n')
    .map((line, index) => line.replace(/^(\s*#\s*(?:line\s+)?)\d+/, `$1${index + 2}`))
    .join('\n');
  if (truthful === code) return diagnostic.line;
  const again = attempt(() => harden(truthful, { for: consumer, keepSource: true }));
  return again instanceof LoopguardError ? again.diagnostics[0].line : 0;
}

function problemOf({ diagnostics: [diagnostic] }: LoopguardError, request: Request): Problem {
  const line = inputLineOf(diagnostic, request);
  return line ? { ...diagnostic, offset: offsetsIn(request.code)(line, diagnostic.column) } : diagnostic;
}

/**
 * A line that is only indented anew, as the body of a guarded loop is, counts as unchanged. A bare brace is
 * known by its indentation alone, and so keeps it.
 */
function changesBetween(input: string, output: string): Change[] | undefined {
  const before = input.split('\n');
  const trimmed = (lines: string[]): string[] => lines.map((line) => (/\w/.test(line) ? line.trim() : line));
  const runs = diffArrays(trimmed(before), trimmed(output.split('\n')), { maxEditLength: 5000 });
  if (!runs) return undefined;
  const changes: Change[] = [];
  let [read, line] = [0, 1];
  for (const { added, removed, count } of runs) {
    const last = changes.at(-1);
    if (removed) changes.push({ line, added: 0, removed: before.slice(read, read + count) });
    else if (added && last?.line === line) last.added = count;
    else if (added) changes.push({ line, added: count, removed: [] });
    if (!added) read += count;
    if (!removed) line += count;
  }
  return changes;
}

export function inspect(request: Request): Inspection {
  const { code, consumer } = request;
  const hardened = attempt(() => harden(code, { for: consumer, keepSource: true }));
  const failed = hardened instanceof LoopguardError;
  const result = failed
    ? { problem: problemOf(hardened, request) }
    : { output: { text: hardened.output, changes: changesBetween(code, hardened.output) } };

  // A shader that cannot be edited still has verdicts.
  const loops = failed ? attempt(() => analyze(code, { for: consumer })) : hardened.loops;
  if (loops instanceof LoopguardError) return result;
  const onDawn = consumer === 'dawn' ? loops : attempt(() => analyze(code, { for: 'dawn' }));
  const offsetOf = offsetsIn(code);
  return {
    ...result,
    loops: loops.map((loop) => ({ ...loop, offset: offsetOf(loop.inputLine, loop.column) })),
    // `for: 'dawn'` does nothing to exactly the loops that Tint proves.
    tintCounters: onDawn instanceof LoopguardError ? undefined : onDawn.filter((loop) => loop.action !== 'none').length,
  };
}
