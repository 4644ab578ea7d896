import convolution from '../../../../bench/kernels/convolution.wgsl?raw';
import rayMarcher from '../../../../bench/kernels/ray_marcher.wgsl?raw';
import matmul from '../../../../examples/matmul.wgsl?raw';
import search from '../samples/search.wgsl?raw';
import verdicts from '../samples/verdicts.wgsl?raw';
import wgpu from '../samples/wgpu.wgsl?raw';

/** By title. The page opens with the first. */
export const samples: Readonly<Record<string, string>> = {
  'Each verdict': verdicts,
  'Binary search': search,
  'Matrix multiply': matmul,
  Convolution: convolution,
  'Ray marcher': rayMarcher,
  "wgpu's own WGSL": wgpu,
};
