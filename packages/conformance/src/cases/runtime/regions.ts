// Ways to reach a part of a buffer: sub-buffers, rectangles and mappings.
import { type Fixture, group } from '../../case.js';
import { equal } from '../../checks.js';
import { boxIndices, counting, scatter, sequence } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

/** A counting buffer of four aligned blocks. */
function blocks({ device, context }: Fixture) {
  const block = Math.max(device.limits.subBufferAlignment / 4, 8);
  return { block, parent: context.createBuffer(counting(4 * block)) };
}

const subBuffers = group('sub-buffers', {
  async transfers(fixture) {
    const { queue } = fixture;
    const { block, parent } = blocks(fixture);
    const part = parent.subBuffer({ offset: block, length: 5 });
    equal(await queue.read(part, { offset: 3 }), [block + 4, block + 5]);
    queue.write(part, Int32Array.of(-1), { offset: 1 });
    queue.fill(part, -2, { offset: 4 });
    queue.copy(parent, part, { length: 1, targetOffset: 2 });
    equal(await queue.read(parent), scatter(counting(4 * block), [block + 1, block + 4, block + 2], [-1, -2, 1]));
  },
  async 'as-arguments'(fixture) {
    const { block, parent } = blocks(fixture);
    const parts = [3, 1, 2].map((index) => parent.subBuffer({ offset: index * block, length: block }));
    fixture.queue.launch(await fixture.kernel(COMMON, 'add'), parts, { global: [block] });
    const expected = sequence(4 * block, (at) => (at < 3 * block ? at + 1 : 2 * (at + 1) - 3 * block));
    equal(await fixture.queue.read(parent), expected);
  },
  async 'see-later-writes-to-the-parent'(fixture) {
    const { block, parent } = blocks(fixture);
    const part = parent.subBuffer({ offset: 2 * block, length: 2 });
    fixture.queue.launch(await fixture.kernel(COMMON, 'append'), [parent, 7], { global: [4 * block] });
    equal(await fixture.queue.read(part), [20 * block + 17, 20 * block + 27]);
  },
  async nested(fixture) {
    const { block, parent } = blocks(fixture);
    const inner = parent.subBuffer({ offset: block }).subBuffer({ offset: block, length: 2 });
    equal(await fixture.queue.read(inner), [2 * block + 1, 2 * block + 2]);
  },
});

const REGION = [3, 2, 2];
const WIDE = { origin: [2, 1, 1], rowPitch: 7, slicePitch: 28 };
const NARROW = { origin: [1, 2, 0], rowPitch: 5, slicePitch: 25 };
const indices = (box: typeof WIDE) => boxIndices(REGION, box.origin, [1, box.rowPitch, box.slicePitch]);
const FROM_WIDE = indices(WIDE).map((index) => index + 1);
const WIDE_TO_NARROW = scatter(new Int32Array(50), indices(NARROW), FROM_WIDE);

const rectangles = group('rectangles', {
  async 'read-packed'({ context, queue }) {
    const buffer = context.createBuffer(counting(84));
    equal(await queue.readRect(buffer, { region: REGION, buffer: WIDE }), FROM_WIDE);
    equal(await queue.readRect(buffer, { region: [2, 2], buffer: { origin: [1, 1], rowPitch: 10 } }), [12, 13, 22, 23]);
  },
  async 'read-leaves-the-gaps'({ context, queue }) {
    const into = new Int32Array(50).fill(-1);
    await queue.readRect(context.createBuffer(counting(84)), { region: REGION, buffer: WIDE, host: NARROW, into });
    equal(into, scatter(new Int32Array(50).fill(-1), indices(NARROW), FROM_WIDE));
  },
  async write({ context, queue }) {
    const buffer = context.createBuffer(Int32Array, 50);
    queue.writeRect(buffer, counting(84), { region: REGION, buffer: NARROW, host: WIDE });
    equal(await queue.read(buffer), WIDE_TO_NARROW);
  },
  async copy({ context, queue }) {
    const target = context.createBuffer(Int32Array, 50);
    queue.copyRect(context.createBuffer(counting(84)), target, { region: REGION, source: WIDE, target: NARROW });
    equal(await queue.read(target), WIDE_TO_NARROW);
  },
  async 'copy-between-interleaved-columns'({ context, queue }) {
    const buffer = context.createBuffer(counting(12));
    const target = { origin: [2, 0], rowPitch: 4 };
    queue.copyRect(buffer, buffer, { region: [2, 3], source: { rowPitch: 4 }, target });
    equal(await queue.read(buffer), [1, 2, 1, 2, 5, 6, 5, 6, 9, 10, 9, 10]);
  },
});

const mapping = group('map', {
  async 'shows-earlier-commands'({ context, queue, kernel }) {
    const buffer = context.createBuffer(Int32Array, 9);
    queue.launch(await kernel(COMMON, 'count'), [buffer], { global: [9] });
    const view = await queue.map(buffer, { offset: 2, length: 3, mode: 'read' });
    equal(view, [3, 4, 5]);
    await queue.unmap(view);
  },
  async 'unmap-writes-back'({ context, queue, kernel }) {
    const buffer = context.createBuffer(counting(5));
    const view = await queue.map(buffer, { offset: 1, length: 3 });
    view[1] = 9;
    queue.unmap(view);
    queue.launch(await kernel(COMMON, 'append'), [buffer, 0], { global: [5] });
    equal(await queue.read(buffer), [10, 20, 90, 40, 50]);
  },
  async 'two-parts-at-once'({ context, queue }) {
    const buffer = context.createBuffer(Int32Array, 4);
    const views = await Promise.all([0, 2].map((offset) => queue.map(buffer, { offset, length: 2, mode: 'write' })));
    for (const [index, view] of views.entries()) queue.unmap(view.fill(index + 1));
    equal(await queue.read(buffer), [1, 1, 2, 2]);
  },
});

export const regions = [...subBuffers, ...rectangles, ...mapping];
