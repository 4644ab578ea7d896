// Answers each Request with one Inspection.

import { init } from 'loopguard';
import { inspect } from './inspect.js';
import type { Request } from './inspect.js';

addEventListener('message', ({ data }: MessageEvent<Request>) => {
  init()
    .then(() => {
      postMessage(inspect(data));
    })
    .catch(reportError);
});
