import { type Device, readSource } from '@sdk/core';
import type { Comparison } from '../compare.js';
import { type ConformanceColumn, conformanceMatrix } from './conformance.js';
import { html } from './html.js';
import { differenceMaps } from './maps.js';
import { speedChart, swatch } from './speed.js';
import { STYLE } from './style.js';

export interface PageContents {
  /** Made with `maps: true`, for the page to show where outputs differ. */
  readonly comparisons: readonly Comparison[];
  readonly conformance?: readonly ConformanceColumn[];
}

/** One HTML page that holds no script and loads nothing. */
export async function comparisonPage({ comparisons, conformance = [] }: PageContents): Promise<string> {
  const devices = [...new Set<Device>(comparisons.flatMap(({ results }) => results.map(({ device }) => device)))];
  const failed = comparisons.filter(({ agree }) => !agree).map(({ kernel }) => kernel);
  const agreement = devices.length > 1 ? 'The devices agree.' : 'There is one device, so there was nothing to compare.';
  const errors = comparisons.flatMap(({ kernel, results }) =>
    results.flatMap(({ device, error }) =>
      error ? [html`<h3>${kernel} on ${device.id}</h3><pre>${error.message}</pre>\n`] : [],
    ),
  );
  const sources = await Promise.all(
    comparisons.map(async ({ kernel, source }) => {
      const text = await readSource(source, {}).then(
        (unit) => unit.text,
        (error: Error) => error.message,
      );
      return html`<details><summary>${kernel}</summary><pre>\n${text}</pre></details>\n`;
    }),
  );
  const describe = (device: Device) =>
    html`<tr><td>${swatch(devices, device)}</td><td>${device.name}</td><td><small>${device.platform.name}, driver ${device.driverVersion}</small></td></tr>`;
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Kernels compared: ${comparisons.length === 1 ? comparisons[0]!.kernel : `${comparisons.length} kernels`}</title>
${STYLE}
<h1>Kernels compared</h1>
<p class="verdict ${failed.length > 0 ? 'bad' : 'good'}">${failed.length > 0 ? `Failed: ${failed.join(', ')}.` : agreement}</p>
<div class="wide"><table>${devices.map(describe)}</table></div>
<h2>Speed</h2>
${speedChart(devices, comparisons)}
${errors.length > 0 && html`<h2>Errors</h2>${errors}`}
<h2>Where outputs differ</h2>
${differenceMaps(comparisons)}
${conformance.length > 0 && html`<h2>Conformance</h2>${conformanceMatrix(conformance)}`}
<h2>Sources</h2>
${sources}
</html>
`.text;
}
