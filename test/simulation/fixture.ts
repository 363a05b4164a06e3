import { readFileSync } from 'node:fs';
import type { History } from './history.js';

/** A history that once failed. It is kept as data, because a seed changes its meaning with the generator. */
type Fixture = Record<'shrunk' | 'drawn', { complaint: string; history: History }>;

export function readFixture(path: string): Fixture {
  const fixture = JSON.parse(readFileSync(path, 'utf8'));
  if (!fixture?.shrunk?.history || !fixture.drawn?.history) {
    throw new Error(`${path} is no fixture: it needs shrunk.history and drawn.history.`);
  }
  return fixture;
}
