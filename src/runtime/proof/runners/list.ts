import { cargo } from './cargo';
import { go } from './go';
import { gradle } from './gradle';
import { jest } from './jest';
import { maven } from './maven';
import { mocha } from './mocha';
import { node } from './node';
import { pytest } from './pytest';
import type { Runner } from './runner';
import { vitest } from './vitest';

/** Where a package has several, the first is offered. */
export const RUNNERS: Runner[] = [vitest, jest, mocha, node, pytest, go, cargo, maven, gradle];
