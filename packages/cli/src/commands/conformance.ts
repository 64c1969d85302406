import { CASES, type CaseResult, runConformance } from '@sdk/conformance';
import type { Device } from '@sdk/core';
import { type ConformanceColumn, tallyConformance } from '@sdk/tools';
import { type BackendOptions, chooseDevices, describeDevice, loadBackends } from '../backends.js';
import { indent, table } from '../output/format.js';
import { progress, type Report } from '../output/report.js';
import { usage } from '../usage.js';

interface ConformanceOptions extends BackendOptions {
  readonly device?: string[];
  readonly filter?: string;
  readonly timeout?: number;
  readonly list?: boolean;
}

export async function conformance(options: ConformanceOptions): Promise<Report> {
  const ids = idsOf(options);
  if (options.list) return { ok: true, data: { cases: ids }, text: () => ids.join('\n') };

  const backends = await loadBackends(options, options.backend && !options.device ? [] : undefined);
  const runs = await runSuite(await chooseDevices(backends, options.device), options);
  const passed = runs.every(({ results }) => results.every((result) => result.status !== 'failed'));
  return {
    ok: passed,
    data: { passed, devices: runs.map(({ device, results }) => ({ ...describeDevice(device), results })) },
    text: () => `${toText(runs)}\n${passed ? 'Every device conforms.' : 'Some cases failed.'}`,
  };
}

export async function runSuite(
  devices: readonly Device[],
  { filter, timeout }: ConformanceOptions,
): Promise<ConformanceColumn[]> {
  const { length } = idsOf({ filter });
  const runs: ConformanceColumn[] = [];
  for (const device of devices) {
    let done = 0;
    const onResult = ({ id }: CaseResult) => progress(`${device.id}: ${++done} of ${length}, ${id}`);
    runs.push({ device, results: await runConformance(device, { filter, timeout, onResult }) });
  }
  progress('');
  return runs;
}

function idsOf({ filter = '' }: ConformanceOptions): string[] {
  const ids = CASES.map(({ id }) => id).filter((id) => id.includes(filter));
  if (ids.length > 0) return ids;
  throw usage(`No case's id contains '${filter}'. See clsdk conformance --list.`);
}

function toText(runs: readonly ConformanceColumn[]): string {
  const { rows, faults } = tallyConformance(runs);
  const matrix = [
    ['feature', ...runs.map(({ device }) => device.id)],
    ...rows.map(({ feature, cells }) => [feature, ...cells.map(({ text }) => text)]),
  ];
  return [
    `${table(runs.map(({ device }) => [device.id, device.name]))}\n`,
    `${table(matrix)}\n`,
    ...faults.map(({ title, message }) => `${title}:\n${indent(message)}\n`),
  ].join('\n');
}
