import type { Comparison } from '../compare.js';
import type { DifferenceMap } from '../difference-map.js';
import { html, type Markup } from './html.js';

/** By a difference's share of the output's largest value, so that rounding looks faint and a wrong result does not. */
const SHADES = [
  { most: 1e-6, color: '#fdeec4', label: 'to 10⁻⁶' },
  { most: 1e-4, color: '#fdc575', label: 'to 10⁻⁴' },
  { most: 1e-2, color: '#ee7435', label: 'to 10⁻²' },
  { most: Number.MAX_VALUE, color: '#b3151b', label: 'more' },
  { most: Infinity, color: '#7b2cbf', label: 'NaN or infinite' },
];

function draw({ width, height, scale, errors }: DifferenceMap): Markup {
  const paths = SHADES.map(() => '');
  for (const [at, error] of errors.entries()) {
    if (error === 0) continue;
    const share = error === Infinity ? error : Math.min(1, error / scale);
    paths[SHADES.findIndex(({ most }) => share <= most)] += `M${at % width} ${Math.floor(at / width)}h1v1h-1z`;
  }
  return html`<svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" shape-rendering="crispEdges" role="img" aria-label="Where the outputs differ">${paths.map(
    (path, shade) => path !== '' && html`<path fill="${SHADES[shade]!.color}" d="${path}"/>`,
  )}</svg>`;
}

export function differenceMaps(comparisons: readonly Comparison[]): Markup {
  const figures = comparisons.flatMap(({ kernel, results, reference, tolerance }) =>
    results.flatMap((result) =>
      (result.error ? [] : result.differences).flatMap(({ name, map, count, relativeError, worst, explanation }) => {
        if (!worst) return [];
        const within = relativeError <= tolerance;
        const caption = html`<b>${kernel}: ${name}</b> on ${result.device.id}, against ${reference?.id}.
<span class="${within ? 'good' : 'bad'}">Error ${relativeError.toExponential(1)}, ${within ? 'within' : 'over'} ${tolerance}.</span>
${count} elements differ, most at ${name}[${worst.index}]: ${String(worst.actual)}, not ${String(worst.expected)}.
${explanation} ${map && `Drawn as ${map.rows} rows of ${map.rowLength}.`}`;
        return [{ within, figure: html`<figure>${map && draw(map)}<figcaption>${caption}</figcaption></figure>\n` }];
      }),
    ),
  );
  if (figures.length === 0) return html`<p>No output differs between the devices that ran.</p>`;
  return html`<p>A cell is blank where its elements are equal. Otherwise it shows their largest difference, as a share of the output's largest value:<br>
${SHADES.map(({ color, label }) => html`<span class="label"><span class="swatch" style="background: ${color}"></span>${label}</span>&emsp;`)}</p>
<div class="maps">${figures.sort((a, b) => Number(a.within) - Number(b.within)).map(({ figure }) => figure)}</div>`;
}
