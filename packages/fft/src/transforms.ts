import type { ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import { checkCall, checkChoice, checkCount, command, wait } from '@sdk/library';
import { scale, type View } from './access.js';
import {
  type CommonOptions,
  checkData,
  checkDistinct,
  type Layout,
  type Placement,
  readLayout,
  readSettings,
  readShape,
  spanOf,
} from './arguments.js';
import { type Recipe, scratchView } from './axis.js';
import { addForwardAxes, addInverseAxes, spectrumExtents } from './dimensions.js';
import { product } from './factors.js';
import { findPlan, runPlan } from './plans.js';

export interface FftOptions extends CommonOptions {
  /** By default the input. The two may share memory in any way. */
  readonly output?: DeviceBuffer;
  /** As in NumPy: which direction divides by the size. `ortho` divides both by its root. The default is `backward`. */
  readonly norm?: 'backward' | 'ortho' | 'forward';
  readonly inputLayout?: Layout;
  /** Without `output`, a complex transform's default is `inputLayout`. */
  readonly outputLayout?: Layout;
}

const KEYS = ['shape', 'batch', 'input', 'output', 'norm', 'inputLayout', 'outputLayout', 'settings'];

/** The discrete Fourier transform of complex arrays, over all their axes. */
export const fft = defineTransform('fft', { inverse: false, real: false });
export const ifft = defineTransform('ifft', { inverse: true, real: false });
/** From real arrays of `shape` to complex ones whose last axis has floor(n / 2) + 1 terms. */
export const rfft = defineTransform('rfft', { inverse: false, real: true });
/** The inverse of `rfft`. `shape` is that of the real arrays. */
export const irfft = defineTransform('irfft', { inverse: true, real: true });

function defineTransform(name: string, { inverse, real }: { inverse: boolean; real: boolean }) {
  const [readsReal, writesReal] = [real && !inverse, real && inverse];
  return (queue: Queue, options: FftOptions): ComputeEvent => {
    checkCall(name, queue, options, KEYS);
    const shape = readShape(options.shape, `${name}: shape`);
    const lengths = [checkCount(options.batch ?? 1, `${name}: batch`), ...shape];
    const norm = checkChoice(options.norm ?? 'backward', ['backward', 'ortho', 'forward'], `${name}: norm`);
    const settings = readSettings(options.settings, `${name}: settings`);
    const [read, written] = [spectrumExtents(lengths, writesReal), spectrumExtents(lengths, readsReal)];
    const from = readLayout(options.inputLayout, read, `${name}: inputLayout`);
    const outputLayout = options.outputLayout ?? (real || options.output ? undefined : options.inputLayout);
    const to = readLayout(outputLayout, written, `${name}: outputLayout`);
    checkDistinct(to, written, `${name}: outputLayout`);
    const span = spanOf(from.strides, read);
    const input = checkData(queue, options.input, `${name}: input`, from.offset + span, readsReal);
    const end = to.offset + spanOf(to.strides, written);
    const output = checkData(queue, options.output ?? input, `${name}: output`, end, writesReal, input);

    // Where each line lands on itself, the passes work in place. Any other overlap needs a copy of the input.
    const inPlace = !real && input === output && from.offset === to.offset && `${from.strides}` === `${to.strides}`;
    const copies = !inPlace && input.overlaps(output);
    const size = product(shape);
    const problem = {
      inverse,
      double: input.arrayType.BYTES_PER_ELEMENT === 8,
      shape,
      settings,
      lengths,
      factor: norm === 'ortho' ? 1 / Math.sqrt(size) : (norm === 'backward') === inverse ? 1 / size : 1,
      input: viewOf(inPlace ? 'output' : 'input', from, lengths, readsReal),
      output: viewOf('output', to, lengths, writesReal),
    };

    return command(queue, options, [input, output], function* (call) {
      if (span === 0) return;
      const plan = yield* wait(findPlan(queue, problem, (recipe) => addTransform(recipe, problem)));
      if (!copies) return runPlan(call, plan, { input, output }, { input: from.offset, output: to.offset });
      const parts = readsReal ? 1 : 2;
      const copy = call.scratch(parts * span * input.arrayType.BYTES_PER_ELEMENT).as(input.arrayType);
      call.queue.copy(input, copy, { sourceOffset: parts * from.offset, length: parts * span });
      runPlan(call, plan, { input: copy, output }, { output: to.offset });
    });
  };
}

function viewOf(slot: string, { offset, strides }: Placement, lengths: readonly number[], real: boolean): View {
  if (!real) return { slot, strides, element: 'complex' };
  const outer = strides.slice(0, -1);
  const pairsAlign = strides.at(-1) === 1 && [offset, lengths.at(-1)!, ...outer].every((count) => count % 2 === 0);
  if (!pairsAlign) return { slot, strides, element: 'real' };
  return { slot, strides: [...outer.map((stride) => stride / 2), 1], element: 'pairs' };
}

interface Transform {
  readonly inverse: boolean;
  readonly lengths: readonly number[];
  readonly factor: number;
  readonly input: View;
  readonly output: View;
}

function addTransform(recipe: Recipe, { inverse, lengths, factor, input, output }: Transform): void {
  const transform = { lengths, input, output, finish: scale(factor) };
  if (inverse) {
    const fitsOutput = output.element === 'complex' || lengths.length === 2;
    addInverseAxes(
      recipe,
      transform,
      fitsOutput ? output : scratchView(recipe, 'spectrum', spectrumExtents(lengths, true)),
    );
  } else {
    addForwardAxes(recipe, transform);
  }
}
