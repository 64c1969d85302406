// Source is kept as a tree: a string, a number, an array of code, or `{ code, simpler }`. Each of `simpler` can take
// the node's place and leave the program well defined, which is all that shrinking needs to know.

export function code(strings, ...values) {
  return strings.flatMap((text, index) => (index < values.length ? [text, values[index]] : [text]));
}

export const replaceable = (content, ...simpler) => ({ code: content, simpler });
export const removable = (content, ...simpler) => replaceable(content, '', ...simpler);
export const commas = (items) => items.map((item, index) => (index ? [', ', item] : item));
export const block = (body) => code`{\n${body}}\n`;

export function render(tree) {
  if (Array.isArray(tree)) return tree.map(render).join('');
  return typeof tree === 'object' ? render(tree.code) : String(tree);
}

export function indent(source) {
  let depth = 0;
  const indented = source.split('\n').map((line) => {
    if (line.startsWith('}')) depth--;
    const text = '  '.repeat(depth) + line;
    if (line.endsWith('{')) depth++;
    return text;
  });
  return indented.join('\n');
}

/** Simplifies `tree` in place, outermost first, for as long as `stillFails()` and until `deadline`. */
export async function shrink(tree, stillFails, deadline) {
  if (typeof tree !== 'object' || Date.now() > deadline) return;
  if (Array.isArray(tree)) {
    for (const child of tree.toReversed()) await shrink(child, stillFails, deadline);
    return;
  }
  const original = tree.code;
  for (const candidate of tree.simpler) {
    tree.code = candidate;
    if (await stillFails()) {
      tree.simpler = tree.simpler.slice(0, tree.simpler.indexOf(candidate));
      break;
    }
    tree.code = original;
  }
  await shrink(tree.code, stillFails, deadline);
}
