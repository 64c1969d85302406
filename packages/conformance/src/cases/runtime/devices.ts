import { type Fixture, group, launchForInts, Unsupported } from '../../case.js';
import { check, equal } from '../../checks.js';
import { counting } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

const MACROS = `kernel void macros(global int *out) {
#ifdef cl_khr_fp64
  out[0] = 1;
#endif
#if defined(__IMAGE_SUPPORT__) && __IMAGE_SUPPORT__
  out[1] = 1;
#endif
  out[2] = __ENDIAN_LITTLE__;
}`;

const description = group('device', {
  async limits({ device }) {
    const { limits } = device;
    check(device.name.length > 0, 'A device should have a name');
    for (const key of [
      'computeUnits',
      'localMemory',
      'maxConstantBufferSize',
      'maxWorkGroupSize',
      'subBufferAlignment',
    ] as const) {
      check(Number.isSafeInteger(limits[key]) && limits[key] > 0, `limits.${key} is ${limits[key]}`);
    }
    check(limits.maxBufferSize <= limits.globalMemory, 'No buffer can be larger than global memory');
    equal(limits.maxImage2dSize[0] > 0, device.features.has('images'), 'having image limits');
  },
  async 'features-match-macros'(fixture) {
    const features = (['fp64', 'images'] as const).map((name) => Number(fixture.device.features.has(name)));
    equal(await launchForInts(fixture, await fixture.kernel(MACROS, 'macros'), 3, [], { global: [1] }), [
      ...features,
      1,
    ]);
  },
});

/** A context of the device and another of its platform, with a queue for each. */
async function pair({ device, ownContext }: Fixture) {
  const peer = device.platform.devices.find((other) => other !== device);
  if (!peer) throw new Unsupported('The platform has one device');
  const context = await ownContext([device, peer]);
  const program = await context.buildProgram(COMMON);
  return { context, program, first: context.createQueue({ device }), second: context.createQueue({ device: peer }) };
}

const several = group('several-devices', {
  async 'buffers-follow-the-work'(fixture) {
    const { context, program, first, second } = await pair(fixture);
    const state = context.createBuffer(Int32Array, 64);
    let last = second.fill(state, 1);
    for (const digit of [2, 3, 4, 5]) {
      last = (digit % 2 ? second : first).launch(program.kernel('append'), [state, digit], {
        global: [64],
        after: [last],
      });
    }
    equal(await first.read(state, { after: [last] }), Array(64).fill(12345));
  },
  async 'share-an-input'(fixture) {
    const { context, program, first, second } = await pair(fixture);
    const input = context.createBuffer(counting(64));
    const sums = [first, second].map((queue) =>
      launchForInts({ context, queue }, program.kernel('add'), 64, [input, input]),
    );
    equal(await Promise.all(sums), Array(2).fill(counting(64).map((value) => 2 * value)));
  },
  async binary(fixture) {
    const { context, program, second } = await pair(fixture);
    const loaded = await context.loadProgram(await program.binary());
    equal(await launchForInts({ context, queue: second }, loaded.kernel('count'), 64), counting(64));
  },
});

export const devices = [...description, ...several];
