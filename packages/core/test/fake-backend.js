// A backend whose commands end only when a test says so, or by themselves in `automatic` mode.
// It throws if core breaks a promise of the seam.
import assert from 'node:assert/strict';
import { ComputeError, createContext, selectDevice } from '@sdk/core';

export const LIMITS = {
  computeUnits: 1,
  globalMemory: 2 ** 34,
  maxBufferSize: 2 ** 33,
  localMemory: 1024,
  maxConstantBufferSize: 64,
  maxWorkGroupSize: 256,
  maxWorkItemSizes: [256, 256, 4],
  subBufferAlignment: 16,
  maxImage2dSize: [64, 32],
  maxImage3dSize: [8, 8, 4],
  maxImageArraySize: 4,
  maxImageBufferSize: 128,
};

export const scalar = (name, size) => ({ kind: 'scalar', scalar: name, size });
export const value = (name, layout) => ({ name, type: layout.scalar ?? 'S', space: 'private', kind: 'value', layout });
export const pointer = (name, pointee, space = 'global') => {
  return { name, type: `${pointee.scalar ?? 'S'}*`, space, kind: 'pointer', pointee, readOnly: false };
};
export const fault = (message = 'out of bounds') => new ComputeError('KERNEL_FAULT', message);
export const turn = () => new Promise((resolve) => setImmediate(resolve));
export const errorOf = (event) =>
  event.then(
    () => assert.fail('It did not fail.'),
    (error) => error,
  );

export function deviceInfo(name, more) {
  const info = { name, vendor: 'Acme', type: 'gpu', driverVersion: '1', software: false };
  return { ...info, features: new Set(['images']), limits: LIMITS, ...more };
}

export function fakeBackend({ name = 'fake', devices = [deviceInfo('One'), deviceInfo('Two')], ...options } = {}) {
  const fake = { name, live: new Set(), queues: [], units: [], ran: [], ...options };
  const platform = { name: 'Fake', vendor: 'Acme', version: '1', devices, createContext: async () => context(fake) };
  return Object.assign(fake, { platforms: async () => [platform] });
}

/** A context and a queue, with a kernel of the given parameters. `launch(id)` runs the default one, `(int id)`. */
export async function setUp({ params = [value('id', scalar('int', 4))], queue: queueOptions, ...options } = {}) {
  const fake = fakeBackend({ params, ...options });
  const context = await createContext((await selectDevice([fake])).platform.devices);
  const queue = context.createQueue(queueOptions);
  const program = await context.buildProgram('');
  const kernel = program.kernel('k');
  const launch = (id, more, on = queue) => on.launch(kernel, [id], { global: 1, ...more });
  return { fake, context, queue, program, kernel, launch, stream: fake.queues[0] };
}

export function idOf({ values, valuesAt }) {
  return new DataView(values.buffer).getInt32(valuesAt, true);
}

function track(fake, kind, fields, parent) {
  const object = {
    kind,
    parent,
    ...fields,
    release() {
      assert(fake.live.delete(object), `A ${kind} was released twice.`);
      assert(![...fake.live].some((other) => other.parent === object), `A ${kind} was released before its parts.`);
      assert(!object.pending?.length, 'A queue was released with commands pending.');
    },
  };
  fake.live.add(object);
  return object;
}

function context(fake) {
  const make = (kind, fields, parent = self) => track(fake, kind, fields, parent);
  const program = async () => {
    const object = make('program', { log: '', binary: async () => Uint8Array.of(7) });
    const limits = { maxWorkGroupSize: 128, preferredWorkGroupMultiple: 8, localMemory: 100 };
    const signature = { name: 'k', params: fake.params ?? [], requiredLocalSize: fake.requiredLocalSize };
    return Object.assign(object, { kernels: [{ program: object, signature, limits: [limits, limits] }] });
  };
  const self = track(fake, 'context', {
    createBuffer(size, initial) {
      assert(size > 0);
      const bytes = size < 2 ** 20 ? new Uint8Array(size) : undefined;
      if (initial) bytes.set(initial);
      return make('buffer', { bytes, size });
    },
    createSubBuffer(parent, offset, size) {
      assert(size > 0 && parent.parent === self);
      return make('buffer', { bytes: parent.bytes.subarray(offset, offset + size) }, parent);
    },
    async build(unit) {
      fake.units.push(unit);
      await turn();
      return program();
    },
    load: program,
    createQueue: (device, _profiling, listener) => createQueue(fake, make, device, listener),
    images: {
      formats: () => ['unorm8', 'snorm8', 'half', 'int16'].map((type) => ({ order: 'bgra', type })),
      createImage: (description) => make('image', { description }, description.buffer),
    },
    ...fake.capabilities?.(make, program),
  });
  return self;
}

function createQueue(fake, make, device, listener) {
  let ended = 0;
  const pending = [];
  const queue = make('queue', {
    device,
    pending,
    expected: [],
    ids: () => pending.map(idOf),
    submit(command) {
      if (fake.refuse?.(command)) throw fault('refused');
      pending.push(command);
      if (fake.automatic) setImmediate(() => queue.complete(pending.length));
    },
    expect(count) {
      queue.expected.push(count);
      if (fake.eager) queue.complete(pending.length);
    },
    abort(index, error) {
      if (fake.stoppable && index === ended) queue.fail(error);
    },
    complete(count = 1) {
      for (const [at, command] of pending.splice(0, count).entries()) {
        execute(fake, command);
        const time = (ended + at) * 10;
        if (fake.timed) listener.timed(ended + at, { queued: time, submitted: time, started: time, ended: time + 5 });
      }
      ended += count;
      listener.completed(ended);
    },
    fail(error = fault()) {
      const index = ended;
      ended += pending.splice(0).length;
      listener.failed(index, error);
    },
  });
  fake.queues.push(queue);
  return queue;
}

function execute(fake, command) {
  const { kind, buffer, source, target, image, kernel, bindings = [], extent } = command;
  const named = [buffer, source, target, image, kernel?.program, ...bindings].filter((object) => object?.release);
  assert(
    named.every((object) => fake.live.has(object)),
    'A command ran on something released.',
  );
  assert(!extent?.includes(0) && !command.global?.includes(0), 'A command was empty.');
  fake.ran.push(command);
  if (buffer && !buffer.bytes) return;
  if (kind === 'read') copyBox(buffer.bytes, command.inBuffer, command.host, command.inHost, extent);
  if (kind === 'write') copyBox(command.host, command.inHost, buffer.bytes, command.inBuffer, extent);
  if (kind === 'copy') copyBox(source.bytes, command.inSource, target.bytes, command.inTarget, extent);
  if (kind !== 'fill') return;
  for (let at = 0; at < command.size; at += command.pattern.length)
    buffer.bytes.set(command.pattern, command.offset + at);
}

function copyBox(source, from, target, to, [bytes, rows, slices]) {
  for (let slice = 0; slice < slices; slice++) {
    for (let row = 0; row < rows; row++) {
      const [start, end] = [from, to].map((box) => box.offset + slice * box.slicePitch + row * box.rowPitch);
      target.set(source.subarray(start, start + bytes), end);
    }
  }
}
