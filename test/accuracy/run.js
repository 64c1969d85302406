/** Evaluates each OpenCL C expression on each row of operands, and gives an array of results for each expression. */
export async function runExpressions(context, precision, operands, expressions, rows) {
  const typeOf = (name) => (name === 'n' ? 'int' : precision.name);
  const names = [...operands];
  const program = await context.buildProgram(`
    ${precision.name === 'double' ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
    __kernel void evaluate(__global ${precision.name} *results,
                           ${names.map((name) => `__global const ${typeOf(name)} *all_${name}`).join(', ')}) {
      const size_t i = get_global_id(0);
      ${names.map((name) => `const ${typeOf(name)} ${name} = all_${name}[i];`).join('\n')}
      ${precision.name} whole;
      int count;
      ${expressions.map((expression, index) => `results[${index} * get_global_size(0) + i] = ${expression};`).join('\n')}
    }`);
  const queue = context.createQueue();
  const output = context.createBuffer(precision.array, expressions.length * rows.length);
  const inputs = names.map((name, column) =>
    context.createBuffer((name === 'n' ? Int32Array : precision.array).from(rows, (row) => row[column])),
  );
  queue.launch(program.kernel('evaluate'), [output, ...inputs], { global: [rows.length] });
  const results = await queue.read(output);
  for (const resource of [queue, program, output, ...inputs]) await resource.dispose();
  return expressions.map((_, index) => results.subarray(index * rows.length, (index + 1) * rows.length));
}
