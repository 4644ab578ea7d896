// One instance of the WebAssembly module: the functions of loopguard_c.h, and its memory.

export type Pointer = number;

type Create = () => Pointer;
type Destroy = (object: Pointer) => void;
type Getter = (object: Pointer) => number;
type Setter<T> = (options: Pointer, value: T) => void;
type Element = (result: Pointer, index: number) => Pointer;
type Count = (loop: Pointer, count: Pointer) => number;
type Call = (bytes: Pointer, size: number, options: Pointer) => Pointer;

/** wasm/CMakeLists.txt exports each function that is named here. */
export interface Exports {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  malloc: (size: number) => Pointer;
  free: Destroy;

  loopguard_options_create: Create;
  loopguard_options_destroy: Destroy;
  loopguard_options_set_name: Setter<Pointer>;
  loopguard_options_set_consumer: Setter<number>;
  loopguard_options_set_entry_checks: Setter<boolean>;
  loopguard_options_set_counter_start: Setter<bigint>;
  loopguard_options_set_signed_wrap: Setter<boolean>;
  loopguard_options_set_open_module: Setter<boolean>;
  loopguard_options_set_report: Setter<boolean>;
  loopguard_options_set_keep_source: Setter<boolean>;
  loopguard_options_add_override: (options: Pointer, name: Pointer, value: Pointer) => void;

  loopguard_harden: Call;
  loopguard_analyze: Call;

  loopguard_result_destroy: Destroy;
  loopguard_result_status: Getter;
  loopguard_result_output: Getter;
  loopguard_result_output_size: Getter;
  loopguard_result_diagnostic: Element;
  loopguard_result_loop: Element;

  loopguard_diagnostic_line: Getter;
  loopguard_diagnostic_column: Getter;
  loopguard_diagnostic_file: Getter;
  loopguard_diagnostic_message: Getter;
  loopguard_diagnostic_text: Getter;

  loopguard_loop_function: Getter;
  loopguard_loop_line: Getter;
  loopguard_loop_column: Getter;
  loopguard_loop_file: Getter;
  loopguard_loop_input_line: Getter;
  loopguard_loop_depth: Getter;
  loopguard_loop_verdict: Getter;
  loopguard_loop_assumptions: Getter;
  loopguard_loop_reason: Getter;
  loopguard_loop_action: Getter;
  loopguard_loop_action_reason: Getter;
  loopguard_loop_trip_count: Count;
  loopguard_loop_max_trip_count: Count;
}

const encoder = new TextEncoder();
// A byte-order mark that the library kept is part of the output.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Instance {
  readonly c: Exports;
  #borrowed: Pointer[] = [];

  constructor(module: WebAssembly.Module) {
    const fail = (message: Pointer): never => {
      throw new Error(this.string(message));
    };
    // The library writes only on its way to an abort, and times passes only for a C++ observer.
    const abort = (): never => {
      throw new Error('aborted');
    };
    const imports = {
      loopguard: { fail },
      env: { emscripten_notify_memory_growth: () => undefined },
      wasi_snapshot_preview1: { clock_time_get: abort, fd_close: abort, fd_seek: abort, fd_write: abort },
    };
    this.c = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
    this.c._initialize();
  }

  get size(): number {
    return this.c.memory.buffer.byteLength;
  }

  /** A view that lasts until the next call, which may grow the memory. */
  #bytes(start: Pointer, size?: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, start, size);
  }

  /** Memory that lasts until `release`. */
  borrow(size: number): Pointer {
    const start = this.c.malloc(size);
    if (!start) throw new Error('out of memory');
    this.#borrowed.push(start);
    return start;
  }

  release(): void {
    for (const start of this.#borrowed.splice(0)) this.c.free(start);
  }

  /** Copies text to borrowed memory, with a null byte that the size leaves out. */
  lend(text: string): [start: Pointer, size: number] {
    const bytes = encoder.encode(text + '\0');
    const start = this.borrow(bytes.length);
    this.#bytes(start).set(bytes);
    return [start, bytes.length - 1];
  }

  string(start: Pointer, size = this.#bytes(start).indexOf(0)): string {
    return decoder.decode(this.#bytes(start, size));
  }

  uint64(start: Pointer): bigint {
    return new DataView(this.c.memory.buffer).getBigUint64(start, true);
  }
}
