// `goto` is structured by seeking. A jump stores its label's site in a variable and breaks out to the innermost block
// that holds the label, round a loop if the label came earlier. While the variable is not zero, statements are passed
// over, and an `if`, loop or `switch` that holds the label is entered without its test. The label sets it back to zero.
import type * as Tree from '../check/tree.js';
import { isAggregate, sizeOf, type Type } from '../check/types.js';
import { constant, type Label, type Value, type Variable } from '../ir/index.js';
import { FALSE, TRUE, yieldingNothing } from './builder.js';
import { firstNonConstant } from './constants.js';
import { discard, lowerCondition } from './expressions.js';
import type { Frame } from './frame.js';
import { cutIntoPieces, entryLimit, type Piece } from './jumps.js';
import { type Address, startOf } from './memory.js';
import { evaluateInto, fix, initialize, inMemory, needsMemory } from './places.js';
import { valueTypes, zerosOf } from './values.js';

/** A longer `else if` chain is laid flat, so that the IR's depth does not grow with it. */
const NESTED_ARMS = 16;
/** A smaller table is cheaper as values than as memory. */
const SMALLEST_TABLE = 32;

/** A block with labels, as seen from one of its pieces. */
interface Landing {
  readonly block: Tree.Block;
  /** Labels up to this site lie behind. */
  readonly limit: number;
  readonly forward: Label;
  readonly backward: Label | undefined;
}

/** Lowers the statements of one function. */
export class Flow {
  readonly #frame: Frame;
  readonly #definition: Tree.FunctionDefinition;
  readonly #sought: Variable = { type: 'i32', name: 'label' };
  readonly #landings: Landing[] = [];
  readonly #exits: { readonly break: Label; readonly continue?: Label }[] = [];
  #return: { readonly label: Label; readonly address: Address | undefined } | undefined;

  constructor(frame: Frame, definition: Tree.FunctionDefinition) {
    this.#frame = frame;
    this.#definition = definition;
  }

  /** Gives the function's results. `address` is where an aggregate result goes. */
  run(returns: Type, address?: Address): readonly Value[] {
    return this.#frame.builder.block('return', valueTypes(returns), (label) => {
      this.#return = { label, address };
      this.block(this.#definition.body);
      return zerosOf(returns);
    });
  }

  block(block: Tree.Block): void {
    const { builder } = this.#frame;
    const [opening, ...pieces] = block.to < block.from ? [] : cutIntoPieces(this.#definition.sites, block);
    if (pieces.length === 0) {
      this.#sequence(block.statements, false);
      return;
    }
    const lowerPiece = ({ limit, statements }: Piece, guarded: boolean, backward?: Label) =>
      this.#scoped('forward', (forward) => {
        this.#landings.push({ block, limit, forward, backward });
        builder.branch(guarded ? this.#seeksAtMost(limit) : TRUE, () => this.#sequence(statements, true));
        this.#landings.pop();
      });
    lowerPiece(opening!, this.#isEntered(block));
    builder.loop('labels', (exit) =>
      this.#scoped('backward', (backward) => {
        // Whatever is still sought at the last piece can only lie within it.
        for (const piece of pieces) lowerPiece(piece, piece !== pieces.at(-1), backward);
        builder.break(exit);
      }),
    );
  }

  #scoped(name: string, build: (label: Label) => void): void {
    this.#frame.builder.block(name, [], yieldingNothing(build));
  }

  #isEntered(statement: Tree.Statement): boolean {
    return entryLimit(this.#definition.sites, statement) > 0;
  }

  /** True, too, when nothing is sought. */
  #seeksAtMost(site: number): Value {
    const { builder } = this.#frame;
    return builder.compare('lessEqualUnsigned', builder.get(this.#sought), site);
  }

  /** `cut` says that later statements of the same block may lie in another IR body. */
  #sequence(statements: readonly Tree.Statement[], cut: boolean): void {
    for (const statement of statements) if (!this.#frame.builder.ended) this.#statement(statement, cut);
  }

  #statement(statement: Tree.Statement, cut: boolean): void {
    const frame = this.#frame;
    const { builder } = frame;
    switch (statement.kind) {
      case 'block':
        this.block(statement);
        break;
      case 'declare':
        this.#declare(statement.symbol, cut);
        break;
      case 'evaluate':
        discard(frame, statement.expression);
        break;
      case 'if':
        this.#if(statement);
        break;
      case 'loop':
        this.#loop(statement);
        break;
      case 'switch':
        this.#switch(statement);
        break;
      case 'label':
        if (this.#isEntered(statement)) builder.set(this.#sought, constant('i32', 0));
        break;
      case 'goto': {
        const { site } = statement.label;
        const landing = this.#landings.findLast(({ block }) => block.from <= site && site <= block.to)!;
        builder.set(this.#sought, constant('i32', site));
        builder.break(site > landing.limit ? landing.forward : landing.backward!);
        break;
      }
      case 'return': {
        const { label, address } = this.#return!;
        if (address) evaluateInto(frame, address, statement.value!);
        builder.break(label, statement.value && !address ? frame.values(statement.value) : []);
        break;
      }
      default:
        builder.break(this.#exits.findLast((exits) => exits[statement.kind])![statement.kind]!);
    }
  }

  #declare(symbol: Tree.VariableSymbol, cut: boolean): void {
    const frame = this.#frame;
    const { type, initializer } = symbol;
    const unchanging = initializer && !symbol.assigned && !symbol.escapes;
    if (unchanging && symbol.known) return;
    if (unchanging && !cut && !needsMemory(symbol)) fix(frame, symbol, frame.values(initializer.entries[0]!.value));
    else if (unchanging && isAggregate(type) && sizeOf(type) >= SMALLEST_TABLE && !firstNonConstant(initializer))
      frame.places.set(symbol, inMemory(startOf(frame.linkage.objectOf(symbol))));
    else initialize(frame, symbol);
  }

  /** In a statement that can be jumped into, `whenSeeking` stands in for the test. */
  #test(condition: Tree.Expression, entered: boolean, whenSeeking: () => Value): Value {
    const frame = this.#frame;
    const ordinary = () => [lowerCondition(frame, condition)];
    return frame.builder.choose(entered ? this.#seeksAtMost(0) : TRUE, ['bool'], ordinary, () => [whenSeeking()])[0]!;
  }

  #if(statement: Tree.If): void {
    const { builder } = this.#frame;
    const { arms, otherwise } = statement;
    const entered = this.#isEntered(statement);
    const lowerArm = ({ condition, body }: (typeof arms)[number], after: () => void, orElse?: () => void) => {
      const chosen = this.#test(condition, entered, () => this.#seeksAtMost(body.to));
      const run = () => {
        this.block(body);
        after();
      };
      builder.branch(chosen, run, orElse, this.#frame.position(condition.at));
    };
    const nest = (index: number) => {
      if (arms[index])
        lowerArm(
          arms[index],
          () => {},
          () => nest(index + 1),
        );
      else if (otherwise) this.block(otherwise);
    };
    if (arms.length <= NESTED_ARMS) nest(0);
    else
      this.#scoped('endIf', (end) => {
        for (const arm of arms) lowerArm(arm, () => builder.break(end));
        nest(arms.length);
      });
  }

  #loop(statement: Tree.Loop): void {
    const frame = this.#frame;
    const { builder } = frame;
    const { testFirst, condition, step, body } = statement;
    builder.loop('loop', (exit) => {
      const test = (entered: boolean) => {
        if (!condition) return;
        builder.branch(
          this.#test(condition, entered, () => TRUE),
          undefined,
          () => builder.break(exit),
          frame.position(condition.at),
        );
      };
      if (testFirst) test(this.#isEntered(statement));
      this.#scoped('continue', (next) => {
        this.#exits.push({ break: exit, continue: next });
        this.block(body);
        this.#exits.pop();
      });
      if (step) discard(frame, step);
      if (!testFirst) test(false);
    });
  }

  #switch(statement: Tree.Switch): void {
    const { cases, body } = statement;
    const pieces = cutIntoPieces(this.#definition.sites, body).slice(1);
    const labels = pieces.map(({ statements: [first] }) =>
      first?.kind === 'label' && cases.has(first.label) ? first.label : undefined,
    );
    this.#scoped('switch', (exit) => {
      this.#exits.push({ break: exit });
      if (labels.every((label) => label !== undefined)) this.#plainSwitch(statement, pieces, labels);
      else this.#seekingSwitch(statement, exit);
      this.#exits.pop();
    });
  }

  /** Control can enter only at the cases, and none is nested. A case runs if it matches or the one before fell through. */
  #plainSwitch({ selector, cases }: Tree.Switch, pieces: readonly Piece[], labels: readonly Tree.Label[]): void {
    const frame = this.#frame;
    const { builder } = frame;
    const value = frame.scalar(selector);
    const either = (a: Value, b: Value) => (a === FALSE ? b : builder.apply('or', 'bool', a, b));
    const matches = labels.map((label) =>
      cases.get(label) === undefined ? undefined : builder.compare('equal', value, cases.get(label)!),
    );
    let running: Value = FALSE;
    for (const [index, { statements }] of pieces.entries()) {
      const match =
        matches[index] ??
        builder.apply('not', 'bool', matches.filter((one) => one !== undefined).reduce(either, FALSE));
      running = either(running, match);
      const run = () => {
        this.#sequence(statements.slice(1), true);
        if (builder.ended) running = FALSE;
      };
      builder.branch(running, run, undefined, frame.position(selector.at));
    }
  }

  #seekingSwitch(statement: Tree.Switch, exit: Label): void {
    const frame = this.#frame;
    const { builder } = frame;
    builder.branch(this.#isEntered(statement) ? this.#seeksAtMost(0) : TRUE, () => {
      const value = frame.scalar(statement.selector);
      const cases = [...statement.cases];
      let site: Value = constant('i32', cases.find(([, match]) => match === undefined)?.[0].site ?? 0);
      for (const [label, match] of cases)
        if (match !== undefined)
          site = builder.select(builder.compare('equal', value, match), constant('i32', label.site), site);
      builder.set(this.#sought, site);
      builder.branch(builder.compare('equal', site, 0), () => builder.break(exit));
    });
    this.block(statement.body);
  }
}
