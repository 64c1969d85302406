// Transforms over every axis. Dimension 0 is the batch, and a real array's spectrum is halved along the last.
import { beforeWriting, type Change, cropped, padded, sinkOf, sourceOf, type View } from './access.js';
import { addForward, addInverse, type Recipe } from './axis.js';
import { addRealForward, addRealInverse, spectrumLength } from './real.js';

interface Transform {
  readonly lengths: readonly number[];
  readonly input: View;
  readonly output: View;
  /** Applied to each result as the last pass writes it. */
  readonly finish: Change;
}

export function spectrumExtents(lengths: readonly number[], real: boolean): readonly number[] {
  return real ? lengths.with(-1, spectrumLength(lengths.at(-1)!)) : lengths;
}

/** The input has the extents `present`, and is zero beyond them. Lines that would be all zeros are never made. */
export function addForwardAxes(recipe: Recipe, transform: Transform, present = transform.lengths): void {
  const { lengths, input, output, finish } = transform;
  const last = lengths.length - 1;
  const spectrum = spectrumExtents(lengths, input.element !== 'complex');
  for (let axis = last; axis > 0; axis--) {
    const view = axis === last ? input : output;
    const [length, whole, sink] = [lengths[axis]!, sourceOf(view, axis), sinkOf(output, axis)];
    const lines = {
      axis,
      length,
      extents: [...present.slice(0, axis), ...spectrum.slice(axis)],
      source: present[axis]! < length ? padded(whole, present[axis]!) : whole,
      sink: axis === 1 ? beforeWriting(sink, finish) : sink,
    };
    if (view.element === 'complex') addForward(recipe, lines);
    else addRealForward(recipe, lines, view.element === 'pairs');
  }
}

export interface Window {
  readonly starts: readonly number[];
  readonly counts: readonly number[];
}

/** `middle` holds what lies between two axes. Only the part in `window` is made. */
export function addInverseAxes(recipe: Recipe, transform: Transform, middle: View, window?: Window): void {
  const { lengths, input, output, finish } = transform;
  const last = lengths.length - 1;
  const spectrum = spectrumExtents(lengths, output.element !== 'complex');
  const counts = window?.counts ?? lengths;
  for (let axis = 1; axis <= last; axis++) {
    const view = axis === last ? output : middle;
    const length = lengths[axis]!;
    const sink = axis === last ? beforeWriting(sinkOf(view, axis), finish) : sinkOf(view, axis);
    const lines = {
      axis,
      length,
      extents: [...counts.slice(0, axis), ...spectrum.slice(axis)],
      source: sourceOf(axis === 1 ? input : middle, axis),
      sink: window && counts[axis]! < length ? cropped(sink, window.starts[axis]!, counts[axis]!) : sink,
    };
    if (view.element === 'complex') addInverse(recipe, lines);
    else addRealInverse(recipe, lines, view.element === 'pairs');
  }
}
