import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

// The tests in this folder hold every later release to what 0.1.0 offered. They see it only from outside, and allow
// additions. The files in 0.1.0/ come from that release: never edit them, and add a folder for each new one.

export const pinned = (name) => JSON.parse(readFileSync(join(__dirname, '0.1.0', name), 'utf8'));

/**
 * Every key and value of `released` is still in `now`. A list may gain items, and its items are matched by name where
 * they have one. Where `isFree` accepts a path, such as `usage.requests`, only the type must stay.
 */
export function assertKeeps(now, released, isFree?) {
  const lost = losses(now, released, [], isFree);
  assert.ok(lost.length === 0, `Lost since 0.1.0:\n${lost.join('\n')}`);
}

function losses(now, released, path, isFree) {
  const at = path.join('.');
  const loss = [`${at}: was ${JSON.stringify(released)}, is ${JSON.stringify(now)}`];
  if (kindOf(now) !== kindOf(released)) return loss;
  if (kindOf(released) === 'object')
    return Object.keys(released).flatMap((key) => losses(now[key], released[key], [...path, key], isFree));
  if (kindOf(released) !== 'array') return now === released || isFree?.(at) ? [] : loss;
  return released.flatMap((item, index) => {
    const name = nameOf(item);
    const match = name === undefined ? now[index] : now.find((other) => nameOf(other) === name);
    return losses(match, item, [...path, name ?? index], isFree);
  });
}

const kindOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

const nameOf = (item) =>
  kindOf(item) === 'object' ? (item.id ?? item.lens_id ?? item.uat_id ?? item.path ?? item.file_line) : item;
