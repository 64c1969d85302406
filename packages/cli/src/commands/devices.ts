import { type Device, getDevices, probeBackends } from '@sdk/core';
import { type BackendOptions, loadBackends } from '../backends.js';
import { bytes, indent, table } from '../output/format.js';
import { describeError, type Report } from '../output/report.js';

export async function devices(options: BackendOptions): Promise<Report> {
  const backends = await loadBackends(options);
  const reports = await probeBackends(backends);
  const found = await getDevices(backends.filter((_, index) => !reports[index]!.error));
  const unavailable = reports.flatMap(({ backend, error }) => (error ? [{ backend, ...describeError(error) }] : []));
  return {
    ok: found.length > 0,
    data: { devices: found.map(toData), unavailable },
    text: () =>
      [
        ...found.map(toText),
        ...unavailable.map(({ backend, message }) => `${backend}: no device\n${indent(message)}`),
      ].join('\n\n'),
  };
}

function toData({ platform: { name, vendor, version }, features, ...device }: Device) {
  return { ...device, platform: { name, vendor, version }, features: [...features] };
}

function toText({ id, name, type, software, vendor, driverVersion, platform, features, limits }: Device): string {
  const { computeUnits, maxWorkGroupSize, globalMemory, maxBufferSize, localMemory } = limits;
  const rows = [
    ['type', `${software ? 'software ' : ''}${type}, by ${vendor}`],
    ['platform', `${platform.name}, driver ${driverVersion}`],
    ['compute', `${computeUnits} units, work-groups of up to ${maxWorkGroupSize}`],
    ['memory', `${bytes(globalMemory)} global, ${bytes(maxBufferSize)} a buffer, ${bytes(localMemory)} local`],
    ['features', [...features].join(', ')],
  ];
  return `${id}: ${name}\n${indent(table(rows))}`;
}
