import { numberOf } from './constants.js';
import type { Body, Kernel, Label, MemoryAccess, Procedure, Statement, Value, Variable } from './nodes.js';
import { operandsOf, resultsOf } from './walk.js';

/** The kernel and the procedures that it calls, as text for people and snapshots. */
export function printKernel(kernel: Kernel): string {
  const lines: string[] = [];
  const numbers = new Map<Value | Label | Variable, number>();
  const procedures = new Set<Procedure>();

  const numbered = (node: Value | Label | Variable) => {
    if (!numbers.has(node)) numbers.set(node, numbers.size);
    return numbers.get(node);
  };
  const named = (node: Label | Variable) => `${node.name}.${numbered(node)}`;
  const use = (value: Value): string => {
    if (value.kind === 'root') return `&${value.object.name}`;
    if (value.kind !== 'constant') return `%${numbered(value)}`;
    if (value.type === 'bool') return String(value.bits === 1);
    return value.type === 'i64' ? `${value.bits}L` : `${numberOf(value)}${{ i32: '', f32: 'f', f64: 'd' }[value.type]}`;
  };
  const uses = (values: readonly Value[]) => values.map(use).join(', ');
  const definitions = (values: readonly Value[]) => values.map((value) => `${use(value)}: ${value.type}`).join(', ');
  const place = (access: MemoryAccess) =>
    `${access.volatile ? 'volatile ' : ''}${access.space} ${access.element} ${use(access.root)}[${use(access.offset)}]`;

  function describe(statement: Statement): string {
    switch (statement.kind) {
      case 'operation':
        return `${statement.operator} ${uses(statement.operands)}`;
      case 'query':
        return `${statement.query} ${statement.index}`;
      case 'imageQuery':
        return `${statement.query} ${use(statement.image)}`;
      case 'get':
        return `get ${named(statement.variable)}`;
      case 'set':
        return `set ${named(statement.variable)}, ${use(statement.value)}`;
      case 'load':
        return `load ${place(statement)}`;
      case 'store':
        return `store ${place(statement)}, ${uses(statement.values)}`;
      case 'atomic':
        return `atomic ${statement.operator} ${place(statement)}, ${uses(statement.values)}`;
      case 'call':
        procedures.add(statement.callee);
        return `call ${statement.callee.name}(${uses(statement.values)})`;
      case 'block':
        return `block ${named(statement.label)}`;
      case 'loop':
        return `loop ${named(statement.label)} (${definitions(statement.parameters)}) from (${uses(statement.initial)})`;
      case 'break':
        return `break ${named(statement.label)} ${uses(statement.values)}`;
      default:
        return `${statement.kind} ${uses(operandsOf(statement))}`;
    }
  }

  function printBody(body: Body, indent: string): void {
    for (const statement of body.statements) {
      const results = resultsOf(statement);
      lines.push(`${indent}${results.length ? `${definitions(results)} = ` : ''}${describe(statement)}`.trimEnd());
      if (statement.kind === 'block' || statement.kind === 'loop') printBody(statement.body, `${indent}  `);
      if (statement.kind !== 'if') continue;
      printBody(statement.whenTrue, `${indent}  `);
      if (statement.whenFalse.statements.length + statement.whenFalse.yields.length > 0) lines.push(`${indent}else`);
      printBody(statement.whenFalse, `${indent}  `);
    }
    if (body.yields.length > 0) lines.push(`${indent}yield ${uses(body.yields)}`);
  }

  lines.push(`kernel ${kernel.signature.name}`);
  printBody(kernel.body, '  ');
  for (const procedure of procedures) {
    lines.push(`procedure ${procedure.name}(${definitions(procedure.parameters)})`);
    printBody(procedure.body, '  ');
  }
  return lines.join('\n');
}
