// One kernel, for one shape of launch, as a WGSL module.
import type { FloatRules } from '@sdk/compiler';
import type { Body, Kernel, Procedure } from '@sdk/compiler/ir';
import { constant, forEachStatement } from '@sdk/compiler/ir';
import { gatherRareBranches, halvesOf, simplify, splitIntegers } from '@sdk/compiler/passes';
import type { LaunchShape, Shader } from '../variant.js';
import { type Code, lowerAccesses } from './accesses.js';
import { planMemory } from './banks.js';
import { makeBarriersUniform, VOTE } from './barriers.js';
import {
  bindingTypeOf,
  declareAtomic,
  declareBank,
  OPAQUE_CONSTANTS,
  openEntryPoint,
  ROUNDED,
  VOTE_FUNCTION,
  VOTE_SIZE,
} from './declarations.js';
import { FunctionWriter, type Surroundings } from './functions.js';
import { TYPES } from './operations.js';
import { Pointers } from './pointers.js';
import { answerQuery } from './queries.js';

/** Vulkan's compilers leave such loops rolled, and so wait for each round's load before they start the next. */
const STRIDED_BUDGET = 1200;

export function emitShader(kernel: Kernel, shape: LaunchShape, floats: FloatRules, isSoftware: boolean): Shader {
  const simplified = simplify(kernel, (query, builder) => answerQuery(query, builder, shape), STRIDED_BUDGET);
  const body = gatherRareBranches(simplified.body);
  const procedures = findProcedures(body);
  const bodies = [body, ...procedures.map((procedure) => procedure.body)];
  const pointers = new Pointers(bodies);
  const plan = planMemory(kernel.signature, bodies, pointers, shape);
  const lower = (code: Code) => splitIntegers(lowerAccesses(code, plan, pointers, shape));

  const helpers = new Map<string, string>();
  const surroundings: Surroundings = {
    floats,
    isSoftware,
    nameOf(callee) {
      if (callee !== VOTE) return `f${procedures.indexOf(callee)}_${callee.name.replace(/\W/g, '_')}`;
      helpers.set(VOTE.name, VOTE_FUNCTION);
      return VOTE.name;
    },
    round(operator) {
      helpers.set(operator, ROUNDED[operator]);
      return `rounded_${operator}`;
    },
    emulate(operator, bank) {
      const name = `${operator}_${bank.name}`;
      helpers.set(name, declareAtomic(name, operator, bank));
      return name;
    },
  };
  const functions = procedures.map((procedure) => emitProcedure(procedure, lower(procedure), surroundings));
  const main = makeBarriersUniform(lower({ body, parameters: [] }).body);
  const writer = new FunctionWriter(main, surroundings);
  writer.write(main);

  const banks = plan.banks.filter((bank) => bank.used || bank === plan.launch);
  const bound = banks.filter(({ source }) => source !== undefined);
  const localBanks = banks.filter(({ home }) => home === 'workgroup');
  const parts = [
    banks.map((bank) => declareBank(bank, bound.indexOf(bank), shape)).join('\n'),
    ...helpers.values(),
    ...functions,
    joinLines(openEntryPoint(shape), writer, ''),
  ];
  return {
    code: `${parts.join('\n\n')}\n`,
    bindings: bound.flatMap((bank) =>
      bank.source === 'launch' ? [] : { source: bank.source!, type: bindingTypeOf(bank) },
    ),
    constants: plan.constants,
    localMemory: localBanks.reduce((sum, { size }) => sum + size, helpers.has(VOTE.name) ? VOTE_SIZE : 0),
  };
}

/** Those that the body calls, or that they do, except the ones that WGSL has. */
export function findProcedures(root: Body): Procedure[] {
  const procedures = new Set<Procedure>();
  const survey = (body: Body) =>
    forEachStatement(body, (statement) => {
      if (statement.kind === 'call' && !statement.callee.native) procedures.add(statement.callee);
    });
  survey(root);
  for (const { body } of procedures) survey(body);
  return [...procedures];
}

function joinLines(opening: string, { lines }: FunctionWriter, ending: string): string {
  return [opening, OPAQUE_CONSTANTS, ...lines, ending, '}'].filter(Boolean).join('\n');
}

function emitProcedure(procedure: Procedure, { body, parameters }: Code, surroundings: Surroundings): string {
  const name = surroundings.nameOf(procedure);
  const writer = new FunctionWriter(body, surroundings);
  const list = parameters.map((parameter) => `${writer.spell(parameter)}: ${TYPES[parameter.type]}`).join(', ');
  writer.write(body);
  const returns = procedure.returns.flatMap(halvesOf);
  if (returns.length === 0) return joinLines(`fn ${name}(${list}) {`, writer, '');
  const values = returns.map((type, index) => writer.spell(body.yields[index] ?? constant(type, 0))).join(', ');
  if (returns.length === 1)
    return joinLines(`fn ${name}(${list}) -> ${TYPES[returns[0]!]} {`, writer, `  return ${values};`);
  const members = returns.map((type, index) => `r${index}: ${TYPES[type]}`).join(', ');
  const opening = `struct ${name}_results { ${members} }\nfn ${name}(${list}) -> ${name}_results {`;
  return joinLines(opening, writer, `  return ${name}_results(${values});`);
}
