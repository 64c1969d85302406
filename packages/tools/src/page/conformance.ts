// The conformance matrix, for a page or a terminal.
import type { Device } from '@sdk/core';
import { html, type Markup } from './html.js';

const LABELS = { passed: 'passed', failed: 'FAILED', 'known-fault': 'known to fail', unsupported: 'unsupported' };

/** What `runConformance` gave for one device. */
export interface ConformanceColumn {
  readonly device: Device;
  readonly results: readonly {
    readonly id: string;
    readonly group: string;
    readonly status: keyof typeof LABELS;
    readonly message: string;
  }[];
}

/** A row for each feature and one for all, with a cell for each device, and then the cases that went wrong. */
export function tallyConformance(columns: readonly ConformanceColumn[]) {
  const groups = new Set(columns.flatMap(({ results }) => results.map(({ group }) => group)));
  const rows = [...groups, undefined].map((group) => ({
    feature: group ?? 'all',
    cells: columns.map(({ results }) => tally(results.filter((result) => result.group === (group ?? result.group)))),
  }));
  const faults = columns.flatMap(({ device, results }) =>
    results
      .filter(({ status }) => status === 'failed' || status === 'known-fault')
      .map(({ id, status, message }) => ({ title: `${id} on ${device.id} (${status})`, message })),
  );
  return { rows, faults };
}

function tally(results: ConformanceColumn['results']) {
  const countOf = (status: string) => results.filter((result) => result.status === status).length;
  const parts = Object.entries(LABELS).flatMap(([status, label]) =>
    countOf(status) > 0 ? `${countOf(status)} ${label}` : [],
  );
  return {
    text: parts.join(', '),
    grade: countOf('failed') > 0 ? 'bad' : countOf('passed') < results.length ? 'partial' : 'good',
  };
}

export function conformanceMatrix(columns: readonly ConformanceColumn[]): Markup {
  const { rows, faults } = tallyConformance(columns);
  const body = rows.map(
    ({ feature, cells }) =>
      html`<tr><th>${feature}</th>${cells.map(({ text, grade }) => html`<td class="${grade}">${text}</td>`)}</tr>\n`,
  );
  return html`<div class="wide"><table class="matrix"><thead><tr><th>Feature</th>${columns.map(({ device }) => html`<th>${device.id}</th>`)}</tr></thead>
<tbody>${body}</tbody></table></div>
<p>${faults.length > 0 && 'Cases that went wrong:'}</p>
${faults.map(({ title, message }) => html`<details><summary>${title}</summary><pre>${message}</pre></details>\n`)}`;
}
