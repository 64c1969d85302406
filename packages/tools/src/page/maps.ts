import type { Comparison } from '../compare.js';
import type { DifferenceMap } from '../difference-map.js';
import { html, type Markup } from './html.js';

/** From a thousandth of the largest difference or less, by tens, up to it. The last is for a NaN or an infinity. */
const SHADES = ['#fde3a7', '#fdae61', '#e8562a', '#a50f15', '#7b2cbf'];

function draw({ width, height, errors }: DifferenceMap): Markup {
  const largest = Math.max(...errors.filter(Number.isFinite));
  const paths = SHADES.map(() => '');
  for (const [at, error] of errors.entries()) {
    if (error === 0) continue;
    const shade = error === Infinity ? 4 : Math.max(0, 3 + Math.ceil(Math.log10(error / largest)));
    paths[shade] += `M${at % width} ${Math.floor(at / width)}h1v1h-1z`;
  }
  return html`<svg viewBox="0 0 ${width} ${height}" preserveAspectRatio="none" shape-rendering="crispEdges" role="img" aria-label="Where the outputs differ">${paths.map(
    (path, shade) => path !== '' && html`<path fill="${SHADES[shade]}" d="${path}"/>`,
  )}</svg>`;
}

export function differenceMaps(comparisons: readonly Comparison[]): Markup {
  const figures = comparisons.flatMap(({ kernel, results, reference, tolerance }) =>
    results.flatMap((result) =>
      (result.error ? [] : result.differences).flatMap(({ name, map, count, relativeError, worst }) => {
        if (!worst) return [];
        const within = relativeError <= tolerance;
        const caption = html`<b>${kernel}: ${name}</b> on ${result.device.id}, against ${reference?.id}.
<span class="${within ? 'good' : 'bad'}">Error ${relativeError.toExponential(1)}, ${within ? 'within' : 'over'} ${tolerance}.</span>
${count} elements differ, most at ${name}[${worst.index}]: ${String(worst.actual)}, not ${String(worst.expected)}.
${map && `Drawn as ${map.rows} rows of ${map.rowLength}.`}`;
        return [{ within, figure: html`<figure>${map && draw(map)}<figcaption>${caption}</figcaption></figure>\n` }];
      }),
    ),
  );
  if (figures.length === 0) return html`<p>No output differs between the devices that ran.</p>`;
  const labels = ['under 0.1%', 'to 1%', 'to 10%', 'to all of the largest difference', 'NaN or infinite'];
  return html`<p>Each cell shows the largest difference among its elements, and is blank where they are equal:
${SHADES.map((shade, index) => html`<span class="swatch" style="background: ${shade}"></span>${labels[index]} `)}</p>
<div class="maps">${figures.sort((a, b) => Number(a.within) - Number(b.within)).map(({ figure }) => figure)}</div>`;
}
