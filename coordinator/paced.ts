/** The share of its time that the coordinator gives to one paced task, at most. */
const DUTY = 0.1;
const LONGEST_REST_MILLISECONDS = 1000;

/**
 * Work that should follow every change but costs more as a run grows. The returned function asks for it. Requests that
 * come while it runs or rests are all served by one more round. `work` must not throw. A rest lasts a second at
 * most, or as many milliseconds as `longestRest` gives if that is more.
 */
export function paced(
  work: () => Promise<void> | void,
  signal: AbortSignal,
  longestRest = (): number => 0,
): () => void {
  let isWanted = false;
  let isBusy = false;
  const round = async (): Promise<void> => {
    isBusy = isWanted && !signal.aborted;
    if (!isBusy) return;
    isWanted = false;
    const started = performance.now();
    await work();
    const longest = Math.max(LONGEST_REST_MILLISECONDS, longestRest());
    setTimeout(round, Math.min(longest, (performance.now() - started) / DUTY));
  };
  return () => {
    isWanted = true;
    if (!isBusy) setImmediate(round);
    isBusy = true;
  };
}
