// Writes the headers of pass.cl. Stages decimate in frequency, in place, so a barrier between two is all they need, and
// the last reads its inputs in the order that makes its outputs neighbours.
import { hasOffset, type Reader } from './access.js';
import { butterfly, range } from './butterfly.js';
import { Code } from './code.js';
import { product } from './factors.js';
import { countOf, fitPass, type Geometry, type Loop, type Pass } from './pass.js';
import { rootOfUnity } from './roots.js';
import type { Target } from './settings.js';

export interface PassKernel {
  readonly headers: Record<string, string>;
  readonly roots: readonly number[];
  /** The argument `lines`. The outermost count is in no source, so batches of any size share programs. */
  readonly lines: number;
  readonly slots: readonly string[];
  readonly groups: number;
  readonly groupSize: number;
}

interface Writer extends Pass, Geometry {
  readonly code: Code;
  /** The work-group's place in the pass, as source. */
  readonly group: string;
}

/** On a GPU, every other pass of a plan runs backwards, so that it starts with what the last left in the cache. */
export function writePass(pass: Pass, target: Target, index: number): PassKernel {
  const code = new Code(target.double);
  const isReversed = target.workers > 1 && index % 2 === 1;
  const group = isReversed ? 'get_num_groups(0) - 1 - get_group_id(0)' : 'get_group_id(0)';
  const writer = { ...pass, ...fitPass(pass, target), code, group };
  const { lines, workers, pitch, inner, outer } = writer;
  writeStages(writer);
  const parameters = Array.from(code.buffers, ([slot, written]) => {
    const pointer = `, __global ${written ? '' : 'const '}Real* restrict ${slot}`;
    return hasOffset(slot) ? `${pointer}, const int ${slot}_offset` : pointer;
  });
  const sizes = { LINES: lines, WORKERS: workers, PITCH: pitch, PARAMETERS: parameters.join('') };
  const defines = Object.entries(sizes).map(([name, value]) => `#define ${name} ${value}\n`);
  return {
    headers: { 'sizes.h': defines.join(''), 'stages.h': `${code.lines.join('\n')}\n` },
    roots: code.roots,
    lines: countOf(inner),
    slots: [...code.buffers.keys()],
    groups: Math.ceil(countOf(inner) / lines) * countOf(outer),
    groupSize: lines * workers,
  };
}

function writeStages(writer: Writer): void {
  const { code, length, radices, strides, workers, readsRows, writesRows, gather, source, sink } = writer;
  const read = (index: string) => source.read(code, code.value(along(writer, 'from', index), 'int'));
  const write = (index: string, value: string) =>
    sink.write(code, code.value(along(writer, 'to', index), 'int'), value);
  // A butterfly on each of several rows would read from more places than a CPU's cache has ways.
  const isSerial = workers === 1 && radices.length > 1;
  const copiesIn = isSerial && readsRows;
  const copiesOut = gather !== undefined || (isSerial && writesRows && !writer.twiddleOrder);

  if (copiesIn) {
    const span = length / radices[0]!;
    forEachLine(writer, true, () =>
      code.block(`for (int row = 0; row < ${radices[0]}; row++)`, () =>
        shareOut(writer, span, () =>
          code.add(`PUT(row * ${strides[0]} + task, ${code.value(read(`row * ${span} + task`))});`),
        ),
      ),
    );
  }

  radices.forEach((radix, stage) => {
    const isLast = stage === radices.length - 1;
    const done = product(radices.slice(0, stage));
    const span = length / done / radix;
    forEachLine(writer, stage === 0 ? readsRows : writesRows, () =>
      shareOut(writer, length / radix, () => {
        const offset = code.value(isLast ? '0' : `task / ${done}`, 'int');
        const first = code.value(`${place(writer, isLast ? 'task' : `task % ${done}`, stage)} + ${offset}`, 'int');
        const at = (leg: number) => `${first} + ${leg * strides[stage]!}`;
        const load = (leg: number) => (stage > 0 || copiesIn ? `GET(${at(leg)})` : read(`task + ${leg * span}`));
        const inputs = range(radix).map((leg) => code.value(load(leg)));
        const terms = butterfly(code, inputs);
        const results = isLast ? turnForNextPass(writer, terms) : turnForNextStage(code, terms, span, offset);
        results.forEach((value, leg) => {
          if (isLast && !copiesOut) write(`task + ${leg * done}`, value);
          else code.add(`PUT(${at(leg)}, ${value});`);
        });
      }),
    );
    // In place, no work-item may write to a line before all have read it.
    if (!isLast || copiesOut) code.add(`EXCHANGE(CLK_LOCAL_MEM_FENCE${stage ? '' : ' | CLK_GLOBAL_MEM_FENCE'});`);
  });

  if (copiesOut) {
    const term: Reader = (_, index) => code.value(`GET(${code.value(place(writer, index, radices.length), 'int')})`);
    const result = gather?.from(term) ?? term;
    forEachLine(writer, writesRows, () =>
      shareOut(writer, gather?.count ?? length, () => write('task', code.value(result(code, 'task')))),
    );
  }
}

/** The index along the axis of a line's element. */
function along({ digits, step }: Writer, side: 'from' | 'to', index: string): string {
  return [`(${index}) * ${step[side]}`, ...digits.map((digit) => `${digit.name} * ${digit[side]}`)].join(' + ');
}

/** Where local memory holds a frequency, of which the first `stages` digits are known. */
function place({ radices, strides }: Writer, frequency: string, stages: number): string {
  const terms = range(stages).map(
    (stage) => `${digitOf(frequency, radices.slice(0, stages), stage)} * ${strides[stage]}`,
  );
  return terms.join(' + ') || '0';
}

function digitOf(number: string, counts: readonly number[], at: number): string {
  const remainder = at < counts.length - 1 ? ` % ${counts[at]}u` : '';
  return at === 0 && !remainder
    ? `(${number})`
    : `(int)((uint)(${number}) / ${product(counts.slice(0, at))}u${remainder})`;
}

/** Runs `body` with the work-item's line and coordinates in scope, if that line exists. */
function forEachLine(writer: Writer, rows: boolean, body: () => void): void {
  const { code, inner, outer, lines, workers, extents, digits } = writer;
  const tiles: Loop = { name: 'tile', count: Math.ceil(countOf(inner) / lines), from: 0, to: 0 };
  const declare = (number: string, loops: readonly Loop[]) => {
    const counts = loops.map((loop) => loop.count);
    for (const [at, { name }] of loops.entries()) code.add(`const int ${name} = ${digitOf(number, counts, at)};`);
  };
  code.block('', () => {
    code.add(rows && workers > 1 ? 'ALONG_LINES;' : 'ACROSS_LINES;');
    declare(writer.group, [tiles, ...outer]);
    declare('tile * LINES + line', inner);
    for (const name of [...extents.map((_, at) => `c${at}`), ...digits.map((digit) => digit.name)]) {
      if (![...inner, ...outer].some((loop) => loop.name === name)) code.add(`const int ${name} = 0;`);
    }
    code.block(countOf(inner) % lines ? 'if (tile * LINES + line < lines)' : '', body);
  });
}

const MOST_UNROLLED = 4;

/** Shares `count` tasks among a line's workers. */
function shareOut({ code, workers }: Writer, count: number, body: () => void): void {
  const rounds = Math.ceil(count / workers);
  if (workers > 1 && rounds <= MOST_UNROLLED) code.add('#pragma unroll');
  code.block(`for (int turn = 0; turn < ${rounds}; turn++)`, () => {
    code.add('const int task = turn * WORKERS + worker;');
    code.block(count % workers ? `if (task < ${count})` : '', body);
  });
}

function turnForNextStage(code: Code, terms: readonly string[], span: number, offset: string): string[] {
  const order = terms.length * span;
  const table = code.table(`${order} in ${terms.length}`, () =>
    range(order - span).map((at) => rootOfUnity(order, (Math.floor(at / span) + 1) * (at % span))),
  );
  return terms.map((term, leg) =>
    leg === 0 ? term : code.value(`times(${term}, roots[${offset} + ${table + (leg - 1) * span}])`),
  );
}

/** These roots lie all over their table, so only those for powers of two are read, and the rest are their products. */
function turnForNextPass({ code, twiddleOrder, length }: Writer, terms: readonly string[]): readonly string[] {
  if (!twiddleOrder) return terms;
  const roots = [code.value(code.root(twiddleOrder, 'column * task'))];
  while (roots.length < terms.length) {
    const step = code.value(code.root(twiddleOrder, `column * ${(roots.length * length) / terms.length}`));
    roots.push(...roots.slice(0, terms.length - roots.length).map((root) => code.value(`times(${root}, ${step})`)));
  }
  return terms.map((term, leg) => code.value(`times(${term}, ${roots[leg]})`));
}
