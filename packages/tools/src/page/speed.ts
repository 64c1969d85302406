import type { Device } from '@sdk/core';
import type { Comparison, DeviceComparison } from '../compare.js';
import { figure, html, type Markup } from './html.js';
import { colorOf } from './style.js';

export const swatch = (devices: readonly Device[], device: Device) =>
  html`<span class="label"><span class="swatch" style="background: ${colorOf(devices.indexOf(device))}"></span>${device.id}</span>`;

export function speedChart(devices: readonly Device[], comparisons: readonly Comparison[]): Markup {
  const groups = comparisons.map(({ kernel, results, reference }) => {
    const ran = results.filter((result) => !result.error);
    const slowest = Math.max(...ran.map(({ times }) => times.kernel));
    const cells = (result: DeviceComparison) => {
      if (result.error) return html`<td colspan="6"></td><td class="bad">${result.error.code}</td>`;
      const { build, write, kernel: time, read } = result.times;
      const bar = `width: ${((100 * time) / slowest).toFixed(1)}%; background: ${colorOf(devices.indexOf(result.device))}`;
      const numbers = [
        figure(time),
        `${(ran[0]!.times.kernel / time).toFixed(2)}×`,
        ...[build, write, read].map(figure),
      ];
      const same = result.differences.every(({ count }) => count === 0);
      const verdict =
        result.device === reference ? 'reference' : same ? 'identical' : result.agree ? 'agrees' : 'differs';
      return html`<td class="chart"><div class="bar" style="${bar}"></div></td>
${numbers.map((number) => html`<td class="number">${number}</td>`)}<td class="${result.agree ? 'good' : 'bad'}">${verdict}</td>`;
    };
    return html`<tbody>${results.map(
      (result, index) =>
        html`<tr>${index === 0 && html`<th rowspan="${results.length}">${kernel}</th>`}<td>${swatch(devices, result.device)}</td>${cells(result)}</tr>\n`,
    )}</tbody>`;
  });
  const numeric = ['ms', 'Speed', 'Build', 'Write', 'Read'].map((title) => html`<th class="number">${title}</th>`);
  return html`<p>Median milliseconds on the host's clock. Shorter bars are faster, and each kernel has its own scale.
Speed is the reference's kernel time over the device's.</p>
<div class="wide"><table><thead><tr><th>Kernel</th><th>Device</th><th>Kernel time</th>${numeric}<th>Result</th></tr></thead>${groups}</table></div>`;
}
