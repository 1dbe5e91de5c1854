const cleanups: (() => unknown)[] = [];

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** Runs when the test file ends, last registered first. */
export function atEnd(cleanup: () => unknown) {
  cleanups.push(cleanup);
}
