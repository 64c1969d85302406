// Classes the addresses of one warp.
import { type AccessPattern, PATTERNS } from './results.js';
import { type Sighting, WARP } from './warp.js';

/** Local memory as NVIDIA and AMD lay it out. */
const BANKS = 32;
const BANK_BYTES = 4;

const activeLanes = (mask: number) =>
  Array.from({ length: WARP }, (_, lane) => lane).filter((lane) => mask & (1 << lane));

/** `row` is how many lanes in a run are neighbours along one dimension. The access is not uniform among them. */
export function patternOf({ mask, values, data }: Sighting, bytes: number, row: number): AccessPattern {
  const all = activeLanes(mask);
  const lanes = all.filter((lane) => Math.floor(lane / row) === Math.floor(all[0]! / row));
  const offsets = lanes.map((lane) => values[lane]!);
  if (data) return { pattern: 'scattered' };
  if (lanes.length < 2) return { pattern: 'coalesced' };
  const steps = lanes.slice(1).map((lane, index) => (offsets[index + 1]! - offsets[index]!) / (lane - lanes[index]!));
  const count = (step: number) => steps.filter((other) => other === step).length;
  const usual = steps.reduce((best, step) => (count(step) > count(best) ? step : best));
  // A vector of three is as close to its neighbour as it can be.
  const room = bytes % 3 === 0 ? (bytes / 3) * 4 : bytes;
  if (count(usual) > steps.length * 0.75)
    return Math.abs(usual) <= room ? { pattern: 'coalesced' } : { pattern: 'strided', stride: Math.abs(usual) };
  // In any order, or in a few runs, the lanes may still use most of the memory lines that they touch.
  const lines = new Set(offsets.map((offset) => Math.floor(offset / 32))).size;
  return { pattern: lines <= Math.ceil((lanes.length * bytes) / 32) * 2 + 1 ? 'coalesced' : 'scattered' };
}

/** The most different words that one bank must serve. Wide accesses are served a part of the warp at a time. */
export function bankConflictOf({ mask, values }: Sighting, bytes: number): number {
  const together = Math.max(1, Math.min(WARP, 2 ** Math.floor(Math.log2((BANKS * BANK_BYTES) / bytes))));
  const words = new Map<number, Set<number>>();
  for (const lane of activeLanes(mask)) {
    const first = Math.floor(values[lane]! / BANK_BYTES);
    for (let word = first; word < first + Math.ceil(bytes / BANK_BYTES); word++) {
      const bank = Math.floor(lane / together) * BANKS + (word & (BANKS - 1));
      words.set(bank, (words.get(bank) ?? new Set<number>()).add(word));
    }
  }
  return Math.max(1, ...[...words.values()].map(({ size }) => size));
}

export function worstOf<T extends AccessPattern>(patterns: readonly T[]): T {
  const rank = ({ pattern }: T) => PATTERNS.indexOf(pattern);
  const worst = patterns.reduce((a, b) =>
    rank(b) > rank(a) || (rank(b) === rank(a) && b.stride! > a.stride!) ? b : a,
  );
  const conflicts = patterns.flatMap(({ bankConflict }) => bankConflict ?? []);
  return conflicts.length > 0 ? { ...worst, bankConflict: Math.max(...conflicts) } : worst;
}
