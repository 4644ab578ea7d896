import type { Inspection, Request } from './inspect.js';

/**
 * Gives a function that has a shader inspected in a worker. `show` gets the answer to the latest request alone.
 * A worker that is still at an older one is ended, so that a costly shader never holds up the next.
 */
export function inspector(show: (inspection: Inspection) => void): (request: Request, delay: number) => void {
  let worker: Worker | undefined;
  let isWorking = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const stop = (): void => {
    if (worker) worker.onmessage = worker.onerror = null;
    worker?.terminate();
    worker = undefined;
    isWorking = false;
  };

  const send = (request: Request): void => {
    worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.onmessage = ({ data }: MessageEvent<Inspection>) => {
      isWorking = false;
      show(data);
    };
    worker.onerror = (event: Event) => {
      stop();
      const cause = event instanceof ErrorEvent ? event.message : 'its script did not load';
      show({ problem: { line: 0, column: 0, file: '', message: `loopguard could not run: ${cause}` } });
    };
    isWorking = true;
    worker.postMessage(request);
  };

  return (request, delay) => {
    if (isWorking) stop();
    clearTimeout(timer);
    timer = setTimeout(send, delay, request);
  };
}
