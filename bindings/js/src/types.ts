/** The options of `analyze`. Each is the command's flag of the same name, and has its default. */
export interface Options {
  /** What messages call the shader; "shader" by default. */
  name?: string;
  /** The WebGPU implementation that will compile the output. Chrome's and Edge's is Dawn. */
  for?: 'dawn' | 'wgpu' | undefined;
  /** Fixes overrides, by name or `@id`. Proofs hold for any value of the others. */
  overrides?: Readonly<Record<string, number | boolean | string>>;
  /** Whether a proof may need signed arithmetic to wrap; true by default. */
  signedWrap?: boolean;
  /** Whether code that is added later may call any function, with any arguments. */
  openModule?: boolean;
  /** Whether a conditional loop gets one test before it, in place of a counter; true by default. */
  entryChecks?: boolean;
}

export interface HardenOptions extends Options {
  /** Edits the text, in place of printing it anew. Only for text that you trust. */
  keepSource?: boolean;
  /** The trips that a counter allows; 2^64 - 1 by default. */
  counterStart?: number | bigint;
  /** Whether to fill in `loops`, which takes longer than hardening does; true by default. */
  report?: boolean;
}

/** Lines and columns count from 1, in Unicode code points, and are 0 where there is no position. */
export interface Position {
  line: number;
  column: number;
  /** After a `#line` that names one, the file that `line` is of. Otherwise empty. */
  file: string;
}

export type Verdict = 'finite' | 'conditional' | 'unknown';

export type Action = 'none' | 'entry-check' | 'counter' | 'volatile' | 'respelled' | 'consumer-counter';

export type Assumption = 'signed-wrap' | 'known-call-sites';

/** A loop of the input, at the position of its keyword. */
export interface Loop extends Position {
  function: string;
  /** The line in the input, whatever a `#line` says. */
  inputLine: number;
  /** 1 for an outermost loop. */
  depth: number;
  verdict: Verdict;
  /** The trips of a finite loop, if they are always the same. Rounded above 2^53. */
  tripCount: number | null;
  /** A bound on the trips of a finite loop, if one is known. Rounded above 2^53. */
  maxTripCount: number | null;
  /** For people. Its wording may change. */
  reason: string;
  /** What the proof needs. `signedWrap: false` and `openModule: true` forbid them. */
  assumptions: Assumption[];
  /** What `harden` does to the loop, with the same options. */
  action: Action;
  /** Why, for people. Empty unless `for` is "dawn". */
  actionReason: string;
}

export interface Hardened {
  output: string;
  /** In source order. */
  loops: Loop[];
}

export interface Diagnostic extends Position {
  message: string;
}

/** Why a call gave no result. `message` is as the command prints it, with the source line. */
export class LoopguardError extends Error {
  override readonly name = 'LoopguardError';

  constructor(
    message: string,
    /** Whose fault it is: the shader's, the options', or ours, as when memory or stack runs out. */
    readonly kind: 'refused' | 'bad-options' | 'internal',
    /** At least one. */
    readonly diagnostics: readonly [Diagnostic, ...Diagnostic[]] = [{ line: 0, column: 0, file: '', message }],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
