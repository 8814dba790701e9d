/** Waits for `holds` to be true. After `milliseconds`, fails with the words of `failure`. */
export async function until(
  holds: () => boolean,
  milliseconds: number,
  failure: () => string,
): Promise<void> {
  const deadline = Date.now() + milliseconds;
  while (!holds()) {
    if (Date.now() > deadline) throw new Error(failure());
    await Bun.sleep(100);
  }
}
