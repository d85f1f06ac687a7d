import '../base/zod';
import { readFile, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { packagePath } from '../base/locations';
import { SEVERITIES } from '../base/severity';
import { compareText } from '../base/text';
import type { Tree } from '../change/tree';
import { TEAM_FILE_REMEDY } from '../context/team';
import { looseEnum } from '../model/json';
import { TIERS } from '../model/tiers';
import { RISK_SIGNALS } from './change-map';
import { parseFrontMatter } from './front-matter';

const id = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9-]*$/, 'use letters, digits and hyphens');
const names = z.array(z.string().trim().toLowerCase());
const signals = z.array(looseEnum(RISK_SIGNALS)).default([]);
const regex = z.string().transform((source, context) => {
  try {
    return new RegExp(source, 'i');
  } catch {
    context.addIssue('not a valid regular expression');
    return z.NEVER;
  }
});

const lensSchema = z.strictObject({
  id,
  kind: looseEnum(['standing', 'specialist']).default('specialist'),
  order: z.number().default(100),
  tier: looseEnum(TIERS).default('sonnet'),
  authority: z.string(),
  coverage_claim: z.string(),
  pattern_areas: z.union([looseEnum(['all', 'none']), names]).default('all'),
  gate: looseEnum(['always', 'paths', 'triggers', 'source', 'thorough', 'components']).optional(),
  max_severity: looseEnum(SEVERITIES).default('Block'),
  triggers: z
    .strictObject({
      paths: z.array(z.string()).default([]),
      content: z.array(regex).default([]),
      signals,
      soft_signals: signals,
    })
    .prefault({}),
});
export type Lens = z.infer<typeof lensSchema> & { body: string };

const patternSchema = z.strictObject({
  id,
  area: id,
  owner: id.default('bugs'),
  languages: names.default([]),
});
export type Pattern = z.infer<typeof patternSchema> & { body: string };

const PROMPTS = ['system', 'verify', 'classify', 'group'] as const;

export interface Catalog {
  /** The six standing lenses in their order, then the others. */
  lenses: Lens[];
  patterns: Pattern[];
  prompts: Record<(typeof PROMPTS)[number], string>;
}

export const SECURITY_TAGS = ['injection-as-data', 'unsafe-config-without-startup-guard', 'secret-dump'];

/** The shipped lenses and patterns, with those that the team adds or overrides in `.review/`. */
export async function loadCatalog(committed?: Tree): Promise<Catalog> {
  const [shipped, team, shippedPatterns, teamPatterns, prompts] = await Promise.all([
    readShipped('', lensSchema),
    readTeam(committed, '.review/lenses', lensSchema),
    readShipped('patterns', patternSchema),
    readTeam(committed, '.review/patterns', patternSchema),
    Promise.all(
      PROMPTS.map(async (name) => [
        name,
        (await readFile(packagePath('lenses', 'prompts', `${name}.md`), 'utf8')).trim(),
      ]),
    ),
  ]);
  // An override keeps the place of the lens that it replaces, because the audit format fixes the first six.
  const placed = team.map((lens) => {
    const { kind = lens.kind, order = Math.max(lens.order, 100) } =
      shipped.find((other) => other.id === lens.id) ?? {};
    return { ...lens, kind, order };
  });
  return {
    lenses: lastOfEachId([...shipped, ...placed]).sort(
      (a, b) => a.order - b.order || compareText(a.id, b.id),
    ),
    patterns: lastOfEachId([...shippedPatterns, ...teamPatterns]),
    prompts: Object.fromEntries(prompts) as Catalog['prompts'],
  };
}

export function patternsFor({ pattern_areas: areas }: Lens, { patterns }: Catalog): Pattern[] {
  if (areas === 'none') return [];
  const ofAreas = patterns.filter(({ area }) => areas !== 'all' && areas.includes(area));
  return ofAreas.length > 0 ? ofAreas : patterns;
}

/** Undefined for a tag that is not in the catalog. */
export function ownerOfTag(tag: string, { patterns }: Catalog): string | undefined {
  return SECURITY_TAGS.includes(tag) ? 'security' : patterns.find((pattern) => pattern.id === tag)?.owner;
}

async function readShipped<T>(subfolder: string, schema: z.ZodType<T>): Promise<(T & { body: string })[]> {
  const folder = packagePath('lenses', subfolder);
  const files = (await readdir(folder)).filter((name) => name.endsWith('.md')).sort();
  return Promise.all(
    files.map(async (name) =>
      parseFrontMatter(name, await readFile(join(folder, name), 'utf8'), schema, 'Reinstall Review Deep.'),
    ),
  );
}

async function readTeam<T>(
  tree: Tree | undefined,
  folder: string,
  schema: z.ZodType<T>,
): Promise<(T & { body: string })[]> {
  const paths = ((await tree?.paths()) ?? []).filter(
    (path) => posix.dirname(path) === folder && /(?<!\/readme)\.md$/i.test(path),
  );
  return Promise.all(
    paths.map(async (path) =>
      parseFrontMatter(path, (await tree?.read(path)) ?? '', schema, TEAM_FILE_REMEDY),
    ),
  );
}

function lastOfEachId<T extends { id: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}
