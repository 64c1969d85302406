import { unsignedLeb } from './encoding.js';
import type { Expression, Local } from './expression.js';
import { assignSlots } from './locals.js';
import { TYPE_CODES, type WasmType } from './opcodes.js';

/** Where a branch goes: the end of a block or the start of a loop. */
export interface Target {
  readonly depth: number;
}

export type Memo<Key, Value> = Map<Key, Value>;

interface OpenLoop {
  readonly start: number;
  readonly hot: boolean;
  /** Made before the loop and used in it, so alive all through it. */
  readonly outsiders: Set<Local>;
}

const LOCAL_GET = 0x20;
const LOCAL_SET = 0x21;
const NO_RESULT = 0x40;
const END = 0x0b;

function flatten(expression: Expression): number[] {
  return 'id' in expression
    ? [LOCAL_GET, ~expression.id]
    : [...expression.operands.flatMap(flatten), ...expression.code];
}

/** The body of one function, written in order. */
export class Code {
  readonly parameters: readonly Local[];
  readonly results: readonly WasmType[];
  readonly #locals: Local[] = [];
  readonly #prologue: number[] = [];
  readonly #body: number[] = [];
  /** Bytes, with `~id` in place of each local's slot. */
  #stream = this.#body;
  #depth = 0;
  readonly #loops: OpenLoop[] = [];
  /** The locals that hold a pure computation, and those of them that a hot loop uses from outside. */
  readonly #floating = new Set<Local>();
  readonly #pinned = new Set<number>();
  /** The code that stores a local where it does no harm. */
  pin: ((local: Local) => Expression) | undefined;
  readonly #remembered: [Memo<unknown, unknown>, unknown][] = [];

  constructor(parameters: readonly WasmType[], results: readonly WasmType[] = []) {
    this.parameters = parameters.map((type) => this.local(type));
    this.results = results;
  }

  /** It holds nothing until set. A value that goes round a loop must be set before the loop. */
  local(type: WasmType): Local {
    const local = { type, id: this.#locals.length, first: Infinity, last: -1 };
    this.#locals.push(local);
    return local;
  }

  /** A new local that starts as `value`. */
  variable(value: Expression): Local {
    const local = this.local(value.type!);
    this.set(local, value);
    return local;
  }

  /** Evaluates `value` here, once. A local stands for itself, so this is no copy. */
  let(value: Expression): Local {
    if ('id' in value) return value;
    const local = this.variable(value);
    if (!value.touchesMemory) this.#floating.add(local);
    return local;
  }

  set(local: Local, value: Expression): void {
    this.emit(value);
    this.#access(LOCAL_SET, local);
  }

  emit(expression: Expression): void {
    if ('id' in expression) {
      this.#access(LOCAL_GET, expression);
      return;
    }
    for (const operand of expression.operands) this.emit(operand);
    for (const byte of expression.code) this.#stream.push(byte);
  }

  /** What `make` gave for `key`, if that was on every path to here. Otherwise runs it now. */
  memo<Key, Value>(table: Memo<Key, Value>, key: Key, make: () => Value): Value {
    return table.get(key) ?? this.remember(table, key, make());
  }

  /** Holds until the end of the current block. */
  remember<Key, Value>(table: Memo<Key, Value>, key: Key, value: Value): Value {
    table.set(key, value);
    if (this.#stream === this.#body) this.#remembered.push([table, key]);
    return value;
  }

  /** Emits straight-line code at the function's entry instead of here. What it remembers holds everywhere. */
  atEntry<T>(fill: () => T): T {
    const stream = this.#stream;
    this.#stream = this.#prologue;
    const result = fill();
    this.#stream = stream;
    return result;
  }

  block(fill: (end: Target) => void): void {
    this.#stream.push(0x02, NO_RESULT);
    this.#nest(fill);
    this.#stream.push(END);
  }

  /**
   * V8 moves a pure computation down to its uses, into a loop too, and then repeats it in every round. Storing the value
   * where it is defined keeps it there, so that is done for all that a hot loop takes from outside.
   */
  loop(fill: (start: Target) => void, hot = true): void {
    this.#stream.push(0x03, NO_RESULT);
    this.#loops.push({ start: this.#body.length, hot, outsiders: new Set() });
    this.#nest(fill);
    for (const local of this.#loops.pop()!.outsiders) local.last = Math.max(local.last, this.#body.length);
    this.#stream.push(END);
  }

  if(condition: Expression, whenTrue: () => void, whenFalse?: () => void): void {
    this.emit(condition);
    this.#stream.push(0x04, NO_RESULT);
    this.#nest(whenTrue);
    if (whenFalse) {
      this.#stream.push(0x05);
      this.#nest(whenFalse);
    }
    this.#stream.push(END);
  }

  branch(target: Target, condition?: Expression): void {
    if (condition) this.emit(condition);
    this.#stream.push(condition ? 0x0d : 0x0c, ...this.#distance(target));
  }

  /** An index past the end takes the last target. */
  branchTable(index: Expression, targets: readonly Target[]): void {
    this.emit(index);
    this.#stream.push(0x0e, ...unsignedLeb(targets.length - 1), ...targets.flatMap((each) => this.#distance(each)));
  }

  call(index: number, operands: readonly Expression[], results: readonly WasmType[]): Local[] {
    this.emit({ type: undefined, code: [0x10, ...unsignedLeb(index)], operands });
    const locals = results.map((type) => this.local(type));
    for (const local of locals.toReversed()) this.#access(LOCAL_SET, local);
    return locals;
  }

  return(values: readonly Expression[] = []): void {
    this.emit({ type: undefined, code: [0x0f], operands: values });
  }

  trap(): void {
    this.#stream.push(0x00);
  }

  /** The function's entry in the code section, without its length. */
  encode(): number[] {
    const { slots, groups } = assignSlots(this.#locals, this.parameters.length);
    const bytes = [groups.length, ...groups.flatMap(([type, count]) => [...unsignedLeb(count), TYPE_CODES[type]])];
    const write = (stream: readonly number[]) => {
      for (let at = 0; at < stream.length; at++) {
        const item = stream[at]!;
        if (item >= 0) {
          bytes.push(item);
          continue;
        }
        const slot = slots[~item]!;
        if (slot < 128) bytes.push(slot);
        else bytes.push(...unsignedLeb(slot));
        if (stream[at - 1] === LOCAL_SET && this.#pinned.has(~item)) write(flatten(this.pin!(this.#locals[~item]!)));
      }
    };
    write(this.#prologue);
    write(this.#body);
    bytes.push(END);
    return bytes;
  }

  #distance(target: Target): number[] {
    return unsignedLeb(this.#depth - target.depth);
  }

  #nest(fill: (target: Target) => void): void {
    const known = this.#remembered.length;
    fill({ depth: ++this.#depth });
    this.#depth--;
    for (const [table, key] of this.#remembered.splice(known)) table.delete(key);
  }

  #access(instruction: number, local: Local): void {
    this.#stream.push(instruction, ~local.id);
    const inBody = this.#stream === this.#body;
    local.first = Math.min(local.first, inBody ? this.#body.length : -1);
    if (!inBody) local.last = Infinity;
    const outermost = this.#loops.find((loop) => local.first < loop.start);
    if (inBody && outermost?.hot && this.#floating.has(local)) this.#pinned.add(local.id);
    if (local.last === Infinity) return;
    local.last = this.#body.length;
    outermost?.outsiders.add(local);
  }
}
