// Half of Python's memory is zeros. This form has its length, a flag for each page, and then only the pages in use.
const PAGE = 4096;
const LENGTH_BYTES = 4;

export function compacted(memory) {
  const pages = Array.from({ length: Math.ceil(memory.length / PAGE) }, (_, page) =>
    memory.subarray(page * PAGE, (page + 1) * PAGE),
  );
  const isUsed = Uint8Array.from(pages, (page) => page.some(Boolean));
  return new Blob([Uint32Array.of(memory.length), isUsed, ...pages.filter((_, page) => isUsed[page])]).arrayBuffer();
}

export function expanded(buffer) {
  const memory = new Uint8Array(new Uint32Array(buffer, 0, 1)[0]);
  const isUsed = new Uint8Array(buffer, LENGTH_BYTES, Math.ceil(memory.length / PAGE));
  let rest = new Uint8Array(buffer, LENGTH_BYTES + isUsed.length);
  isUsed.forEach((used, page) => {
    if (!used) return;
    memory.set(rest.subarray(0, PAGE), page * PAGE);
    rest = rest.subarray(PAGE);
  });
  return memory;
}
