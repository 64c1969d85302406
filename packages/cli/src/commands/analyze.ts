import { pathToFileURL } from 'node:url';
import { formatDiagnostics } from '@sdk/core';
import {
  type AccessAnalysis,
  analyze as analyzeSource,
  type KernelAnalysis,
  type MemoryUse,
  type Place,
} from '@sdk/tools';
import { buildOptionsOf, type SourceOptions } from '../arguments/job.js';
import { type BackendOptions, chooseDevices, describeDevice, loadBackends } from '../backends.js';
import { nearby } from '../output/files.js';
import { bytes, indent, table } from '../output/format.js';
import { describeError, type Report } from '../output/report.js';
import { usage } from '../usage.js';

interface AnalyzeOptions extends SourceOptions, BackendOptions {
  readonly kernel?: string;
  readonly local?: number[];
  readonly device?: string[];
}

export async function analyze(file: string, words: string[], options: AnalyzeOptions): Promise<Report> {
  const values = words.map((word) => {
    const [, name, value] = /^(\w+)=(.+)$/.exec(word) ?? [];
    if (name && Number.isFinite(Number(value))) return [name, Number(value)];
    throw usage(`analyze takes only scalar arguments, by name, as in width=512, not '${word}'.`);
  });
  const { kernel, local } = options;
  const devices = await chooseDevices(await loadBackends(options), options.device);
  const analyses = await analyzeSource(pathToFileURL(file), {
    kernel,
    local,
    devices,
    build: buildOptionsOf(options),
    values: Object.fromEntries(values),
  });
  if (analyses.length === 0) throw usage('The file has no __kernel function.');
  const kernels = analyses.map((analysis) => ({
    ...analysis,
    support: analysis.support.map(({ device, error }) => ({
      ...describeDevice(device),
      runs: !error,
      error: error && describeError(error),
    })),
  }));
  return { ok: true, data: { kernels }, text: () => analyses.map(toText).join('\n\n') };
}

const CAUSES = { edge: 'only at an edge', id: 'by id', data: 'by data' };

function toText(analysis: KernelAnalysis): string {
  const { kernel, local, accesses, branches, localMemory, privateMemory, support, findings } = analysis;
  const where = (place: Place) =>
    `${place.file === analysis.file ? '' : `${nearby(place).file}:`}${place.line}:${place.column}`;
  const accessRows = accesses.map((access) => [
    where(access),
    access.action,
    access.variable,
    access.image ? 'image' : access.space,
    describePattern(access),
  ]);
  const branchRows = branches.map((branch) => [where(branch), branch.loop ? 'loop' : 'branch', CAUSES[branch.cause]]);
  const facts = [
    ['local memory', describeUse(localMemory)],
    ['private memory', describeUse(privateMemory)],
    ...support.map(({ device, error }) => [device.id, error ? `cannot run it (${error.code})` : 'can run it']),
  ];
  const sections = [
    ...(accesses.length > 0 ? [table([['line', 'access', 'of', 'space', 'pattern'], ...accessRows])] : []),
    ...(branches.length > 0 ? [table([['line', 'divergent', 'how'], ...branchRows])] : []),
    table(facts),
  ];
  const advice = findings.map(
    ({ remedy, ...finding }) =>
      `${formatDiagnostics([{ ...nearby(finding), severity: 'warning' }])}\n  Remedy: ${remedy}`,
  );
  return [
    `${kernel}, in work-groups of ${local.join(' x ')}`,
    ...sections.map(indent),
    ...advice,
    `${kernel}: ${findings.length || 'no'} finding${findings.length === 1 ? '' : 's'}.`,
  ].join('\n\n');
}

function describePattern(access: AccessAnalysis): string {
  const { pattern, stride, dependsOn, bankConflict = 1 } = access;
  return `${pattern}${pattern === 'strided' ? ` by ${dependsOn?.join(' and ') ?? `${stride} bytes`}` : ''}${bankConflict > 1 ? `, ${bankConflict}-way bank conflict` : ''}`;
}

function describeUse({ bytes: total, variables }: MemoryUse): string {
  const parts = variables.map(({ name, bytes: size }) => `${name} ${size === undefined ? 'as passed' : bytes(size)}`);
  return parts.length > 0 ? `${bytes(total)} (${parts.join(', ')})` : total > 0 ? bytes(total) : 'none';
}
