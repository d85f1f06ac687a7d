import '../base/zod';
import { readFile, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import * as z from 'zod';
import { defined } from '../base/collections';
import { reviewError } from '../base/errors';
import { globUnder } from '../base/globs';
import { packagePath } from '../base/locations';
import { SEVERITIES } from '../base/severity';
import { compareText } from '../base/text';
import type { Tree } from '../change/tree';
import { TEAM_FILE_REMEDY } from '../settings/team';
import { looseEnum } from '../model/json';
import { TIERS } from '../model/tiers';
import { RISK_SIGNALS } from './change-map';
import { RUNTIME_LENSES } from './exhibit';
import { parseFrontMatter } from './front-matter';

const id = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9-]*$/, 'use letters, digits and hyphens');
const names = z.array(z.string().trim().toLowerCase());
const signals = z.array(looseEnum(RISK_SIGNALS)).default([]);
const regex = z.string().refine((source) => {
  try {
    return new RegExp(source);
  } catch {
    return false;
  }
}, 'not a valid regular expression');

const lensSchema = z.strictObject({
  id,
  kind: looseEnum(['standing', 'runtime', 'specialist']).default('specialist'),
  order: z.number().default(100),
  tier: looseEnum(TIERS).default('sonnet'),
  authority: z.string(),
  coverage_claim: z.string(),
  pattern_areas: z.union([looseEnum(['all', 'none']), names]).default('all'),
  gate: looseEnum(['always', 'paths', 'triggers', 'source', 'thorough', 'components']).optional(),
  max_severity: looseEnum(SEVERITIES).default('Block'),
  // Its traits. docs/lenses.md says what each means.
  quick: z.boolean().default(false),
  prose: z.boolean().default(false),
  sweeps: z.boolean().default(false),
  looks_up: z.boolean().default(true),
  light: z.boolean().default(false),
  lint: looseEnum(['all', 'tests', 'style', 'none']).default('none'),
  triggers: z
    .strictObject({
      paths: z.array(z.string()).default([]),
      content: z.array(regex).default([]),
      signals,
      soft_signals: signals,
    })
    .prefault({}),
});
export type Lens = z.infer<typeof lensSchema> & {
  body: string;
  /** Added by the team, and no override of a shipped lens. */
  added?: boolean;
  /** The folder of the package that added it. It runs only for that package's files. */
  within?: string;
};

const patternSchema = z.strictObject({
  id,
  area: id,
  owner: id.default('bugs'),
  // Nothing reads it, but a team's file may still have it.
  languages: names.optional(),
});
export type Pattern = z.infer<typeof patternSchema> & { body: string };

const PROMPTS = {
  system: 'prompts/system.md',
  verify: 'prompts/verify.md',
  classify: 'prompts/classify.md',
  runtime: 'runtime/prompts/evidence.md',
  verifyRuntime: 'runtime/prompts/verify.md',
};

export interface Catalog {
  /** The six standing lenses in their order, then the runtime lenses, then the others. */
  lenses: Lens[];
  patterns: Pattern[];
  prompts: Record<keyof typeof PROMPTS, string>;
}

const SECURITY_TAGS = ['injection-as-data', 'unsafe-config-without-startup-guard', 'secret-dump'];

/** The team's files, and what to do with one that does not load. */
interface TeamFiles {
  tree: Tree;
  /** The folders of the packages that have a `.review/` of their own. */
  packages: string[];
  onBroken: (path: string, error: unknown) => void;
}

/** Read once, as a server or an editor runs many reviews. */
let shippedCatalog: Catalog | undefined;

/** The shipped lenses and patterns, with those that the team adds or overrides in `.review/`. */
export async function loadCatalog(files?: TeamFiles): Promise<Catalog> {
  shippedCatalog ??= await readShippedCatalog();
  const { lenses: shipped, patterns: shippedPatterns, prompts } = structuredClone(shippedCatalog);
  const teamLens = lensSchema.refine(
    ({ id, kind }) => kind !== 'runtime' || RUNTIME_LENSES.some((known) => known === id),
    {
      path: ['kind'],
      error: `the runtime lenses are ${RUNTIME_LENSES.join(', ')}`,
    },
  );
  const lensesIn = (folder: string): Promise<Lens[]> =>
    readTeam(files, posix.join(folder, '.review/lenses'), inheriting(shipped, teamLens));
  // An override keeps the place of the lens that it replaces, because the audit format fixes the first six.
  const placed = (await lensesIn('.')).map((lens): Lens => {
    const original = shipped.find((other) => other.id === lens.id);
    return original
      ? { ...lens, kind: original.kind, order: original.order }
      : { ...lens, order: Math.max(lens.order, 100), added: true };
  });
  const lenses = lastOfEachId<Lens>([...shipped, ...placed]);
  for (const within of files?.packages ?? [])
    for (const lens of await lensesIn(within))
      addOfPackage(lenses, within, {
        ...lens,
        triggers: { ...lens.triggers, paths: lens.triggers.paths.map((glob) => globUnder(within, glob)) },
        kind: 'specialist',
        order: Math.max(lens.order, 100),
        added: true,
        within,
      });
  const ownedPattern = patternSchema.refine(({ owner }) => lenses.some((lens) => lens.id === owner), {
    path: ['owner'],
    error: 'there is no such lens',
  });
  const patternsIn = (folder: string): Promise<Pattern[]> =>
    readTeam(files, posix.join(folder, '.review/patterns'), inheriting(shippedPatterns, ownedPattern));
  const patterns = lastOfEachId([...shippedPatterns, ...(await patternsIn('.'))]);
  for (const within of files?.packages ?? [])
    for (const pattern of await patternsIn(within)) addOfPackage(patterns, within, pattern);
  return {
    lenses: lenses.sort((a, b) => a.order - b.order || compareText(a.id, b.id)),
    patterns,
    prompts,
  };
}

/** A package adds to a lens or pattern of the same id. To replace it would weaken it for the rest of the change. */
function addOfPackage<T extends { id: string; body: string; within?: string }>(
  items: T[],
  folder: string,
  item: T,
): void {
  const body = `For the files under ${folder}/ only:\n\n${item.body}`;
  const same = items.find(({ id }) => id === item.id);
  if (same) Object.assign(same, { body: `${same.body}\n\n${body}`, within: undefined });
  else items.push({ ...item, body });
}

export function withoutRuntimeLenses(catalog: Catalog): Catalog {
  return { ...catalog, lenses: catalog.lenses.filter(({ kind }) => kind !== 'runtime') };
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

async function readShippedCatalog(): Promise<Catalog> {
  const [lenses, patterns, prompts] = await Promise.all([
    Promise.all(['', 'runtime'].map((folder) => readShipped(folder, lensSchema))).then((all) => all.flat()),
    readShipped('patterns', patternSchema),
    Promise.all(
      Object.entries(PROMPTS).map(async ([name, path]) => [
        name,
        (await readFile(packagePath('lenses', path), 'utf8')).trim(),
      ]),
    ),
  ]);
  return { lenses, patterns, prompts: Object.fromEntries(prompts) as Catalog['prompts'] };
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

/** These suit a shipped lens's own words. A team's words may need tools, and all the material. */
const NOT_INHERITED = { body: undefined, looks_up: undefined, light: undefined };

/** An override keeps the settings that it leaves out, so rewording a lens does not change its tier or triggers. */
function inheriting<T>(shipped: { id: string; body: string }[], schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((data) => {
    const given = z.looseObject({ id }).safeParse(data).data;
    const original = shipped.find((item) => item.id === given?.id);
    return original ? { ...defined({ ...original, ...NOT_INHERITED }), ...defined(given) } : data;
  }, schema);
}

async function readTeam<T extends { id: string }>(
  files: TeamFiles | undefined,
  folder: string,
  schema: z.ZodType<T>,
): Promise<(T & { body: string })[]> {
  const paths = ((await files?.tree.paths()) ?? []).filter(
    (path) => posix.dirname(path) === folder && /(?<!\/readme)\.md$/i.test(path),
  );
  const items = new Map<string, T & { body: string }>();
  for (const path of paths) {
    try {
      const item = parseFrontMatter(path, (await files?.tree.read(path)) ?? '', schema, TEAM_FILE_REMEDY);
      const twin = [...items].find(([, other]) => other.id === item.id)?.[0];
      if (twin) throw reviewError('bad_file', path, `${twin} has the id "${item.id}" too`, TEAM_FILE_REMEDY);
      items.set(path, item);
    } catch (error) {
      files?.onBroken(path, error);
    }
  }
  return [...items.values()];
}

function lastOfEachId<T extends { id: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.id, item])).values()];
}
