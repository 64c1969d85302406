// The checked device beside Oclgrind: the time to check correct kernels, and which planted faults each finds.
// node benchmarks/check.js [speed] [faults]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getDevices } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { check, compare, loadJobs } from '@sdk/tools';
import { PLANTED } from '../test/check/planted.js';
import { heading, table, verdict } from './report.js';

const SPEED = { atLeast: 10 };

const input = (length, buffer = 'float') => ({ buffer, length, fill: 'random' });
const output = (length, buffer = 'float') => ({ buffer, length, output: true });
const scratch = (length) => ({ local: 'float', length });

/** The example and tuning kernels, at sizes that Oclgrind runs in a second or two: range, local size, arguments. */
const JOBS = {
  vector_add: [[2 ** 18], [256], [input(2 ** 18), input(2 ** 18), output(2 ** 18), 2 ** 18]],
  transpose: [
    [384, 384],
    [16, 16],
    [input(384 ** 2), output(384 ** 2), 384],
  ],
  matmul_naive: [
    [96, 96],
    [16, 16],
    [input(96 ** 2), input(96 ** 2), output(96 ** 2), 96],
  ],
  matmul_tiled: [
    [96, 96],
    [16, 16],
    [input(96 ** 2), input(96 ** 2), output(96 ** 2), 96],
  ],
  reduce: [[2 ** 16], [256], [input(2 ** 16), output(256), scratch(256)]],
  mandelbrot: [
    [192, 128],
    [16, 16],
    [output(192 * 128, 'int'), 192, 128, 200],
  ],
  nbody: [[768], [64], [input(3072), output(3072), 768]],
  convolve: [
    [192, 128],
    [16, 16],
    [input(192 * 128), input(25), output(192 * 128), 192, 128],
  ],
  histogram: [[4096], [256], [input(2 ** 19, 'uchar'), output(256, 'uint'), 2 ** 19]],
  black_scholes: [[2 ** 17], [256], [input(2 ** 17), input(2 ** 17), output(2 ** 17), 0.03, 0.25]],
  brownian: [[1024], [64], [output(1024), 12345, 100]],
  fft1024: [[2048], [64], [input(2 ** 16), output(2 ** 16), scratch(2048), scratch(2048)]],
  spmv: [
    [2 ** 15],
    [256],
    [input(2 ** 19), input(2 ** 19, 'ushort'), input(2 ** 15, 'uchar'), input(2 ** 15), output(2 ** 15), 2 ** 15, 16],
  ],
  bitonic_sort: [[2 ** 14], [512], [input(2 ** 14, 'uint'), output(2 ** 14, 'uint')]],
  sobel_bytes: [
    [384, 256],
    [16, 16],
    [input(384 * 256, 'uchar'), output(384 * 256, 'uchar'), 384, 256],
  ],
  heat3d: [
    [48, 48, 48],
    [16, 4, 4],
    [input(48 ** 3), output(48 ** 3), 48],
  ],
  particles: [[2 ** 13], [256], [input(7 * 2 ** 13), output(7 * 2 ** 13), 0.01, 50]],
  splitmix: [[2 ** 13], [256], [input(2 ** 13, 'ulong'), output(2 ** 13, 'uint'), 100]],
  row_norms: [[1024], [64], [input(1024000, 'double'), output(1024, 'double'), 1000]],
};

/** Oclgrind checks bounds and races here, on every core. The checked device makes all its checks, on one. */
async function measureSpeed(folder) {
  writeFileSync(join(folder, 'oclgrind.icd'), '/usr/lib/oclgrind/liboclgrind-rt-icd.so\n');
  Object.assign(process.env, { OCL_ICD_VENDORS: folder, OCLGRIND_DATA_RACES: '1', CLSDK_CACHE_DIR: folder });
  const devices = [
    ...(await getDevices([opencl()], { name: 'Oclgrind' })),
    ...(await getDevices([cpu({ checked: true })])),
  ];
  assert.equal(devices.length, 2, 'Oclgrind did not load');
  const load = (set) => loadJobs(new URL(`../kernels/${set}/jobs.json`, import.meta.url));
  const listed = [...(await load('examples')), ...(await load('benchmarks/tuned'))];
  const rows = [];
  for (const [kernel, [global, local, args]] of Object.entries(JOBS)) {
    const { source, tolerance } = listed.find((job) => job.kernel === kernel);
    const { agree, results } = await compare(devices, { kernel, source, global, local, args, tolerance }, { runs: 2 });
    assert.ok(agree, `${kernel}: ${results.find(({ error }) => error)?.error ?? 'the results differ'}`);
    const [theirs, ours] = results.map(({ times }) => ({ warm: times.kernel, cold: times.build + times.firstLaunch }));
    rows.push([
      kernel,
      theirs.warm,
      ours.warm,
      theirs.warm / ours.warm,
      theirs.cold,
      ours.cold,
      theirs.cold / ours.cold,
    ]);
  }
  const column = (index) => rows.map((row) => row[index]);
  const mean = (index) => Math.exp(column(index).reduce((sum, ratio) => sum + Math.log(ratio), 0) / rows.length);
  heading('Milliseconds to check one launch, and to build and check the first', ...devices);
  table([
    ['Kernel', 'Oclgrind', 'Checked', 'Speed-up', 'Oclgrind, first', 'Checked, first', 'Speed-up'],
    ...rows,
    ['geometric mean', '', '', verdict(mean(3), SPEED), '', '', mean(6)],
    ['worst', '', '', verdict(Math.min(...column(3)), SPEED), '', '', Math.min(...column(6))],
  ]);
}

/** Whether Oclgrind, with all its checks on, says anything. Optimised, it would lose faults that its compiler removes. */
function oclgrindObjects(folder, { source, kernel, global, local, build }) {
  writeFileSync(join(folder, 'planted.cl'), source);
  const args = '<size=256 fill=0>\n<size=256 range=0:1:63 ro>\n<size=32 range=0:1:7>\n<size=64>\n<size=4 fill=64>';
  writeFileSync(join(folder, 'planted.sim'), `planted.cl\n${kernel}\n${global} 1 1\n${local} 1 1\n${args}\n`);
  return ['', '-cl-opt-disable'].map((flag) => {
    const options = [
      '--data-races',
      '--uninitialized',
      '--build-options',
      `-w -DFAULTY=${+build.defines.FAULTY} ${flag}`,
    ];
    const { stderr, signal, status, error } = spawnSync('oclgrind-kernel', [...options, 'planted.sim'], {
      cwd: folder,
      encoding: 'utf8',
      // It goes on after a fault, and so may follow an uninitialised value round a loop for ever.
      timeout: 10_000,
    });
    if (!signal) assert.ifError(error);
    assert.ok(status === 0 || signal, `oclgrind-kernel could not run the kernel: ${stderr}`);
    return /^\s*Kernel: +planted/m.test(stderr) ? 'found' : signal || /FATAL/.test(stderr) ? 'crashed' : 'silent';
  });
}

async function countFaults(folder) {
  const rows = [];
  for (const { name, faulty, correct } of PLANTED) {
    const [wrong, right] = [faulty, correct].map((job) => oclgrindObjects(folder, job));
    const genuine = wrong.some((said, run) => said === 'found' && right[run] === 'silent');
    const theirs = genuine
      ? 'found'
      : wrong.includes('found')
        ? 'also objects to the correct twin'
        : wrong.includes('crashed')
          ? 'crashed'
          : 'missed';
    const ours = (await check(correct)).error
      ? 'also objects to the correct twin'
      : (await check(faulty)).error
        ? 'found'
        : 'missed';
    rows.push([name, theirs, ours]);
  }
  const found = (index) => rows.filter((row) => row[index] === 'found').length;
  const both = rows.filter(([, theirs, ours]) => theirs === 'found' && ours === 'found').length;
  heading(`Of ${rows.length} planted faults, those that either does not find`);
  table([
    ['Fault', 'Oclgrind', 'Checked'],
    ...rows.filter((row) => row[1] !== 'found' || row[2] !== 'found'),
    ['found in all', String(found(1)), String(found(2))],
    ["share of Oclgrind's", '', verdict((100 * both) / found(1), { atLeast: 100 }, '%')],
  ]);
  assert.ok(found(1) >= 30, 'Oclgrind finds too few of the planted faults for them to be a test');
}

const folder = mkdtempSync(join(tmpdir(), 'oclgrind-'));
try {
  const parts = process.argv.length > 2 ? process.argv.slice(2) : ['speed', 'faults'];
  if (parts.includes('speed')) await measureSpeed(folder);
  if (parts.includes('faults')) await countFaults(folder);
} finally {
  rmSync(folder, { recursive: true });
}
