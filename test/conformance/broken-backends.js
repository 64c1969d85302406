// Faults planted at the seam of a good backend. `caughtBy` names cases that must each notice theirs.

/** `target` with some members replaced. The rest stay bound to it, since a class's private fields need that. */
function override(target, members) {
  return new Proxy(
    {},
    {
      get(_, key) {
        if (key in members) return members[key];
        return typeof target[key] === 'function' ? target[key].bind(target) : target[key];
      },
    },
  );
}

export function breakBackend(backend, breakContext) {
  const breakPlatform = (platform) =>
    override(platform, {
      async createContext(devices) {
        const context = await platform.createContext(devices);
        return override(context, breakContext(context));
      },
    });
  return { name: backend.name, platforms: async () => (await backend.platforms()).map(breakPlatform) };
}

const queues =
  (breakQueue, breakListener = () => ({})) =>
  (context) => ({
    createQueue(device, profiling, listener) {
      const queue = context.createQueue(device, profiling, override(listener, breakListener(listener)));
      return override(queue, breakQueue(queue, listener));
    },
  });
const listeners = (breakListener) => queues(() => ({}), breakListener);
const commands = (kind, change) =>
  queues((queue) => ({
    submit: (command) => queue.submit(command.kind === kind ? { ...command, ...change(command) } : command),
  }));
const units = (change) => (context) => ({ build: (unit) => context.build({ ...unit, ...change(unit) }) });
const sources = (pattern, replacement) => units(({ text }) => ({ text: text.replace(pattern, replacement) }));

export const FAULTS = {
  'a dropped global offset': {
    plant: commands('launch', () => ({ offset: [0, 0, 0] })),
    caughtBy: ['ranges/1d-offset', 'ranges/3d-offset'],
  },
  'an ignored local size': {
    plant: commands('launch', () => ({ local: [1, 1, 1] })),
    caughtBy: ['ranges/1d-odd-groups'],
  },
  'at most 65,535 groups': {
    plant: commands('launch', ({ global, local }) => ({
      global: global.with(0, Math.min(global[0], 65535 * local[0])),
    })),
    caughtBy: ['ranges/over-65535-groups'],
  },
  'a dropped read offset': {
    plant: commands('read', ({ inBuffer }) => ({ inBuffer: { ...inBuffer, offset: 0 } })),
    caughtBy: ['buffers/offsets-count-elements'],
  },
  'copies of whole words': {
    plant: commands('copy', ({ extent }) => ({ extent: extent.with(0, Math.ceil(extent[0] / 4) * 4) })),
    caughtBy: ['buffers/any-byte-offset-and-length'],
  },
  'an ignored row pitch': {
    plant: commands('write', ({ inHost, extent }) => ({ inHost: { ...inHost, rowPitch: extent[0] } })),
    caughtBy: ['rectangles/write'],
  },
  'short fill patterns': {
    plant: commands('fill', ({ pattern }) => ({ pattern: pattern.slice(0, 64) })),
    caughtBy: ['fill/patterns'],
  },
  'a dropped sub-buffer offset': {
    plant: (context) => ({ createSubBuffer: (parent, _, size) => context.createSubBuffer(parent, 0, size) }),
    caughtBy: ['sub-buffers/transfers', 'sub-buffers/as-arguments'],
  },
  'unzeroed memory': {
    plant: (context) => ({
      createBuffer: (size, initial) => context.createBuffer(size, initial ?? new Uint8Array(size).fill(1, size - 1)),
    }),
    caughtBy: ['buffers/new-memory-is-zero', 'buffers/new-memory-is-zero-to-kernels'],
  },
  'a skipped barrier': {
    plant: sources(/barrier\(\w+\)/g, '(void)0'),
    caughtBy: ['barriers/reverse', 'barriers/in-nested-loops', 'barriers/in-functions', 'barriers/global-fence'],
  },
  'an atomic that gives the new value': {
    plant: sources('atomic_inc(next)', 'atomic_inc(next) + 1'),
    caughtBy: ['atomics/old-values-are-distinct'],
  },
  'narrowed doubles': {
    plant: sources('(x + 0x1p-40 - x)', '((float)(x + 0x1p-40) - x)'),
    caughtBy: ['language/features/fp64'],
  },
  'a rough sine': { plant: sources(/\bsin\(a\)/g, '(sin(a) * 1.000001f)'), caughtBy: ['maths/float/sin'] },
  'no saturation': { plant: sources(/_sat\b/g, ''), caughtBy: ['conversions/from-int/uchar_sat'] },
  'fast maths by default': {
    plant: units(({ flags }) => ({ flags: [...flags, '-cl-fast-relaxed-math'] })),
    caughtBy: ['programs/fast-maths-is-off'],
  },
  'a cache that ignores headers': {
    plant: (context) => {
      let first;
      return units(({ headers }) => {
        first ??= headers;
        return { headers: first };
      })(context);
    },
    caughtBy: ['programs/no-stale-build'],
  },
  'nearest for linear filtering': {
    plant: commands('launch', ({ bindings }) => ({
      bindings: bindings.map((each) => (each?.filter ? { ...each, filter: 'nearest' } : each)),
    })),
    caughtBy: ['samplers/2d/linear-clamp'],
  },
  'an early event': {
    // Each command is reported first, and runs a moment later.
    plant: queues(
      (queue, listener) => {
        let count = 0;
        return {
          submit(command) {
            const number = ++count;
            queueMicrotask(() => listener.completed(number));
            setTimeout(() => queue.submit(command), 20);
          },
          expect() {},
          release() {},
        };
      },
      () => ({ completed() {} }),
    ),
    caughtBy: ['events/launch-ends-after-its-work', 'events/wait-list-across-queues'],
  },
  'a lost failure': {
    plant: listeners((listener) => ({ failed: (index) => listener.completed(index + 1) })),
    caughtBy: ['bounds/store-past-the-end'],
  },
  'microseconds for nanoseconds': {
    plant: listeners((listener) => ({
      timed: (index, times) =>
        listener.timed(index, Object.fromEntries(Object.entries(times).map(([key, time]) => [key, time / 1000]))),
    })),
    caughtBy: ['profiling/times-are-nanoseconds'],
  },
};

export const NEVER_REPORTS = listeners(() => ({ completed() {} }));
