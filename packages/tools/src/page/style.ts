import { html } from './html.js';

/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const DEVICE_COLORS = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00'];

export const colorOf = (device: number) => DEVICE_COLORS[device % DEVICE_COLORS.length]!;

export const STYLE = html`<style>
:root { color-scheme: light dark; --faint: light-dark(#59636e, #9ba6b2); --rule: light-dark(#d8dee4, #39414b);
  --good: light-dark(#dcf3e1, #16351f); --bad: light-dark(#ffdcd9, #551c1a); --partial: light-dark(#fdf1cc, #42350d); }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--rule); }
h3 { margin: 1.5rem 0 .4rem; font: 600 1rem ui-monospace, monospace; }
p, figcaption, small { color: var(--faint); }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; text-align: left; }
thead th { color: var(--faint); font-weight: 500; border-bottom: 1px solid var(--rule); }
tbody + tbody { border-top: 1px solid var(--rule); }
.wide { overflow-x: auto; }
.wide table { width: 100%; overflow-wrap: normal; }
.number { text-align: right; }
.label { white-space: nowrap; }
.matrix { table-layout: fixed; }
.chart { width: 36%; min-width: 10rem; }
.bar { height: .9rem; min-width: 2px; border-radius: 0 3px 3px 0; }
.swatch { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px; }
.good { background: var(--good); } .bad { background: var(--bad); } .partial { background: var(--partial); }
.verdict { padding: .6rem 1rem; border-radius: 6px; color: inherit; font-weight: 600; }
.maps { display: flex; flex-wrap: wrap; gap: 1.5rem; }
figure { margin: 0; width: 20rem; }
figure b { color: CanvasText; }
svg { display: block; width: 100%; height: 14rem; border: 1px solid var(--rule); margin-bottom: .4rem; }
pre { padding: .8rem; border: 1px solid var(--rule); border-radius: 6px; overflow-x: auto; font-size: 13px; }
summary { cursor: pointer; font-family: ui-monospace, monospace; }
</style>`;
