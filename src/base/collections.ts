export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The map's value for a key, made on first use. */
export function remember<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** Works a value out once for each object, which must not change afterwards. */
export function memoized<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, make(key));
    return values.get(key) as Value;
  };
}

/** How many items pass a test, found by halving. Those that pass must all come first. */
export function countWhile<T>(items: T[], passes: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

/** Fills bins in order. An item over the limit gets a bin of its own. */
export function pack<T>(items: T[], sizeOf: (item: T) => number, limit: number): T[][] {
  const bins: T[][] = [];
  let room = -1;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > room) {
      bins.push([]);
      room = limit;
    }
    bins.at(-1)?.push(item);
    room -= size;
  }
  return bins;
}

/** As few bins as `pack` needs, with the fullest as light as it can be. */
export function packEvenly<T>(items: T[], sizeOf: (item: T) => number, limit: number): T[][] {
  const { length } = pack(items, sizeOf, limit);
  let low = 0;
  let high = limit;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (pack(items, sizeOf, middle).length <= length) high = middle;
    else low = middle + 1;
  }
  return pack(items, sizeOf, high);
}

/** As `Promise.all`, but a failure is thrown only once the others have ended too. */
export async function allEnded<const T extends readonly unknown[]>(
  jobs: T,
): Promise<{ -readonly [I in keyof T]: Awaited<T[I]> }> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

/** The first item with the lowest score. */
export function minBy<T>(items: Iterable<T>, scoreOf: (item: T) => number): T | undefined {
  let best: { item: T; score: number } | undefined;
  for (const item of items) {
    const score = scoreOf(item);
    if (!best || score < best.score) best = { item, score };
  }
  return best?.item;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Without its undefined values, so that spreading it overrides only what is set. */
export function defined<T extends object>(object: T | undefined): Partial<T> {
  return Object.fromEntries(
    Object.entries(object ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<T>;
}
