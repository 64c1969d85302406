import type { ComputeEvent, DeviceBuffer, Queue } from '@sdk/core';
import { checkBoolean, checkCall, checkChoice, checkCount, command, invalid, wait } from '@sdk/library';
import { denseStrides, multiply, scale, sourceOf, type View } from './access.js';
import { type CommonOptions, checkData, readSettings, readShape } from './arguments.js';
import { type Recipe, scratchView } from './axis.js';
import { addForwardAxes, addInverseAxes, spectrumExtents } from './dimensions.js';
import { fastLength, product } from './factors.js';
import { findPlan, runPlan } from './plans.js';

/** Along one axis, the part of the full convolution that each mode keeps. */
const MODES = {
  full: (signal: number, filter: number) => ({ start: 0, count: signal + filter - 1 }),
  same: (signal: number, filter: number) => ({ start: Math.floor((filter - 1) / 2), count: signal }),
  valid: (signal: number, filter: number) => ({ start: filter - 1, count: signal - filter + 1 }),
  circular: (signal: number) => ({ start: 0, count: signal }),
};
type Mode = keyof typeof MODES;

export interface ConvolveOptions extends CommonOptions {
  /** One array, for the whole batch. */
  readonly filter: DeviceBuffer;
  /** By default `shape`. */
  readonly filterShape?: readonly number[];
  /** It may share memory with the input or the filter. */
  readonly output: DeviceBuffer;
  /** As in SciPy, or `circular`, which wraps around. The default is `full`. */
  readonly mode?: Mode;
  /** Whether all three hold complex numbers. By default they are real. */
  readonly complex?: boolean;
}

interface Convolution {
  readonly shape: readonly number[];
  readonly filterShape: readonly number[];
  readonly batch: number;
  readonly mode: Mode;
  readonly real: boolean;
}

const KEYS = ['shape', 'batch', 'input', 'filter', 'filterShape', 'output', 'mode', 'complex', 'settings'];

/** Convolves each array with the filter. Padding, multiplying and cropping happen inside the transforms' own passes. */
export function convolve(queue: Queue, options: ConvolveOptions): ComputeEvent {
  checkCall('convolve', queue, options, KEYS);
  const shape = readShape(options.shape, 'convolve: shape');
  const filterShape = readShape(options.filterShape ?? shape, 'convolve: filterShape');
  const batch = checkCount(options.batch ?? 1, 'convolve: batch');
  const mode = checkChoice(options.mode ?? 'full', Object.keys(MODES) as Mode[], 'convolve: mode');
  const real = !checkBoolean(options.complex ?? false, 'convolve: complex');
  const settings = readSettings(options.settings, 'convolve: settings');
  if (filterShape.length !== shape.length) {
    throw invalid(`convolve: filterShape must have the ${shape.length} axes of shape, but has ${filterShape.length}.`);
  }
  if ((mode === 'valid' || mode === 'circular') && filterShape.some((extent, axis) => extent > shape[axis]!)) {
    throw invalid(`convolve: in mode '${mode}', filterShape [${filterShape}] must fit inside shape [${shape}].`);
  }
  const results = batch * product(shape.map((extent, axis) => MODES[mode](extent, filterShape[axis]!).count));
  const input = checkData(queue, options.input, 'convolve: input', batch * product(shape), real);
  const filter = checkData(queue, options.filter, 'convolve: filter', product(filterShape), real, input);
  const output = checkData(queue, options.output, 'convolve: output', results, real, input);
  const problem = { double: input.arrayType.BYTES_PER_ELEMENT === 8, shape, settings, filterShape, batch, mode, real };

  return command(queue, options, [input, filter, output], function* (call) {
    if (batch === 0) return;
    const plan = yield* wait(findPlan(queue, problem, (recipe) => addConvolution(recipe, problem)));
    runPlan(call, plan, { input, filter, output });
  });
}

function addConvolution(recipe: Recipe, { shape, filterShape, batch, mode, real }: Convolution): void {
  const axes = shape.map((signal, axis) => {
    const filter = filterShape[axis]!;
    const { start, count } = MODES[mode](signal, filter);
    // What wraps around may land on the part before `start`, which is dropped.
    const least = Math.max(signal + filter - 1 - start, filter);
    return { start, count, length: mode === 'circular' || least === 1 ? signal : fastLength(least) };
  });
  const lengths = [batch, ...axes.map((axis) => axis.length)];
  const window = { starts: [0, ...axes.map((axis) => axis.start)], counts: [batch, ...axes.map((axis) => axis.count)] };
  const element = real ? 'real' : 'complex';
  const dense = (slot: string, extents: number[]): View => ({ slot, strides: denseStrides(extents), element });

  const spectrum = scratchView(recipe, 'spectrum', spectrumExtents(lengths, real));
  const response = scratchView(recipe, 'response', spectrumExtents(lengths.with(0, 1), real));
  const [filters, signals] = [
    [1, ...filterShape],
    [batch, ...shape],
  ];
  const normalize = scale(1 / product(lengths.slice(1)));
  const respond = multiply(sourceOf({ ...response, strides: response.strides.with(0, 0) }, 1));
  addForwardAxes(recipe, { lengths, input: dense('filter', filters), output: response, finish: normalize }, filters);
  addForwardAxes(recipe, { lengths, input: dense('input', signals), output: spectrum, finish: respond }, signals);
  const output = dense('output', window.counts);
  addInverseAxes(recipe, { lengths, input: spectrum, output, finish: scale(1) }, spectrum, window);
}
