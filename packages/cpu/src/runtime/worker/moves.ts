// Copies and fills, as routines that threads share like a kernel's work-groups.
import type { RunGroups } from '../../layout.js';
import { Code } from '../../wasm/code.js';
import { immediate } from '../../wasm/expression.js';
import { encodeModule } from '../../wasm/module.js';
import { BOX, type Box, PIECE_BYTES } from '../protocol.js';

type Move = (target: number, from: number, size: number) => void;

/** JavaScript copies shared memory a word at a time, and WebAssembly's bulk instructions several times as fast. */
function bulkInstructions(memory: WebAssembly.Memory): { copy: Move; fill: Move } {
  const wrap = (name: string, memories: number[]) => {
    const code = new Code(['i32', 'i32', 'i32']);
    code.emit(immediate(name, memories, ...code.parameters));
    return code;
  };
  const module = new WebAssembly.Module(
    encodeModule([wrap('memory.copy', [0, 0]), wrap('memory.fill', [0])], ['copy', 'fill']),
  );
  return new WebAssembly.Instance(module, { env: { memory } }).exports as { copy: Move; fill: Move };
}

export function createMoves(memory: WebAssembly.Memory): { copy: RunGroups; fill: RunGroups } {
  const bulk = bulkInstructions(memory);
  const overPieces =
    (move: (box: Box, target: number, source: number, size: number) => void): RunGroups =>
    (payload, _thread, first, count) => {
      const fields = new Float64Array(memory.buffer, payload, BOX.length);
      const box = Object.fromEntries(BOX.map((name, index) => [name, fields[index]])) as Box;
      const pieces = Math.ceil(box.rowBytes / PIECE_BYTES);
      for (let unit = first; unit < first + count; unit++) {
        const start = (unit % pieces) * PIECE_BYTES;
        const line = Math.floor(unit / pieces);
        const row = line % box.rows;
        const slice = Math.floor(line / box.rows);
        const target = box.target + slice * box.targetSlicePitch + row * box.targetRowPitch + start;
        const source = box.source + slice * box.sourceSlicePitch + row * box.sourceRowPitch + start;
        move(box, target, source, Math.min(PIECE_BYTES, box.rowBytes - start));
      }
    };
  return {
    copy: overPieces((_, target, source, size) => bulk.copy(target, source, size)),
    fill: overPieces(({ source: pattern, sourceRowPitch: length }, target, _, size) => {
      if (length === 1) return bulk.fill(target, new Uint8Array(memory.buffer, pattern, 1)[0]!, size);
      bulk.copy(target, pattern, length);
      for (let done = length; done < size; done *= 2) bulk.copy(target + done, target, Math.min(done, size - done));
    }),
  };
}
