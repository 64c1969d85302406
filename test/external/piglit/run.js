import { local, SCALAR_ARRAYS } from '@sdk/core';
import { knownFailure, OVERRUNS } from './known-failures.js';
import { findMismatch, parseArgument } from './values.js';

const FEATURE_OF_EXTENSION = {
  cl_khr_fp16: 'fp16',
  cl_khr_fp64: 'fp64',
  cl_khr_int64_base_atomics: 'int64-atomics',
  cl_khr_int64_extended_atomics: 'int64-atomics',
};
const CHANNEL_TYPES = { FLOAT: 'float', SIGNED_INT8: 'int8', UNSIGNED_INT8: 'uint8' };

/** Debian omits the header that one test includes. */
const HEADERS = { 'include_test.h': '#define BUILD_OPT 1\n' };

/**
 * One `{ id, status, message }` for each case of a file, or for the file itself where it is only built.
 * The status is `passed`, `failed`, `known-failure` or `not-applicable`.
 */
export async function runFile(context, file) {
  const { path, config, tests } = file;
  const ids = tests.length ? tests.map((test, index) => `${path}#${index} ${test.name ?? ''}`.trim()) : [path];
  const obstacle = whyNotApplicable(context.device, config);
  if (obstacle) return ids.map((id) => ({ id, status: 'not-applicable', message: obstacle }));
  const problems = await findProblems(context, file, ids);
  return ids.map((id, index) => {
    const known = knownFailure(context.device, id);
    if (!problems[index]) return { id, status: known ? 'failed' : 'passed', message: known ? 'Unexpected pass' : '' };
    return { id, status: known ? 'known-failure' : 'failed', message: known ?? problems[index] };
  });
}

function whyNotApplicable(device, config) {
  if (config.clc_version_min > 12 || config.clc_version_max < 12) return 'For another version of OpenCL C';
  if (config.device_regex && !new RegExp(config.device_regex).test(device.name)) return 'For another device';
  const features = (config.require_device_extensions ?? '').split(/\s+/).map((name) => FEATURE_OF_EXTENSION[name]);
  if (config.need_image_support) features.push('images');
  const missing = features.find((feature) => feature && !device.features.has(feature));
  return missing && `Needs ${missing}`;
}

async function findProblems(context, { config, tests, source }, ids) {
  const options = config.build_options?.split(/\s+/) ?? [];
  const headers = source.includes('include_test.h') ? HEADERS : {};
  const program = await context.buildProgram(source, { options, headers }).catch((error) => error);
  if (program instanceof Error) {
    const expected = config.expect_build_fail === 'true' && program.code === 'BUILD_FAILED';
    return Array(tests.length || 1).fill(expected ? undefined : program.message);
  }
  const queue = context.createQueue();
  const problems = config.expect_build_fail === 'true' ? ['It built, and should not have'] : [];
  for (const [index, test] of tests.entries()) {
    const attempt = (padding) => runTest(queue, program, { ...config, ...test }, padding);
    const overruns = OVERRUNS.some((pattern) => pattern.test(ids[index]));
    problems.push(await (overruns ? runOverrunning(context.device, attempt) : attempt(0)).catch(String));
  }
  await queue.dispose();
  program.dispose();
  return problems;
}

async function runOverrunning(device, attempt) {
  if (device.features.has('bounds-checks')) {
    const outcome = await attempt(0).catch((error) => error);
    if (outcome?.code !== 'KERNEL_FAULT') return 'It is listed as going outside a buffer, and did not fault';
  }
  return attempt(128);
}

async function runTest(queue, program, test, padding) {
  const kernel = program.kernel(test.kernel_name);
  const sizes = (text) =>
    text
      ?.split(/\s+/)
      .slice(0, Number(test.dimensions ?? 1))
      .map(Number);
  const parsed = test.args.map(({ output, text }) => ({ output, ...parseArgument(text) }));
  const args = kernel.params.map((parameter, index) => {
    const given = parsed.filter((argument) => argument.index === index);
    return makeArgument(queue.context, parameter, given.find((argument) => !argument.output) ?? given[0], padding);
  });
  try {
    const range = {
      global: sizes(test.global_size ?? '1'),
      local: sizes(test.local_size),
      offset: sizes(test.global_offset),
    };
    await queue.launch(kernel, args, { ...range, signal: AbortSignal.timeout(120_000) });
    for (const expected of parsed.filter((argument) => argument.output && argument.data)) {
      const actual = await queue[expected.kind === 'image' ? 'readImage' : 'read'](args[expected.index]);
      const mismatch = findMismatch(expected, actual.buffer);
      if (mismatch) return mismatch;
    }
    return undefined;
  } finally {
    for (const argument of args) argument?.dispose?.();
  }
}

function makeArgument(context, parameter, { kind, output, options, scalar, stride, count, data }, padding) {
  if (kind === 'value') return data.buffer;
  if (kind === 'sampler') {
    return context.createSampler({
      normalized: options.normalized_coords === '1',
      addressing: options.addressing_mode.toLowerCase().replaceAll('_', '-'),
      filter: options.filter_mode.toLowerCase(),
    });
  }
  if (kind === 'image') {
    return context.createImage({
      format: {
        order: options.image_channel_order.toLowerCase(),
        type: CHANNEL_TYPES[options.image_channel_data_type],
      },
      width: Number(options.image_width),
      height: Number(options.image_height),
      data: output ? undefined : data,
    });
  }
  if (parameter.space === 'local') return local(SCALAR_ARRAYS[scalar], count * stride);
  if (!data) return null;
  const bytes = new Uint8Array(data.byteLength + padding);
  if (!output) bytes.set(new Uint8Array(data.buffer));
  return context.createBuffer(bytes.buffer);
}
