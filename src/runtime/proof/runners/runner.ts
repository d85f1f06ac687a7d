import type { ZodType } from 'zod';
import { jsonIn } from '../../../base/jsonc';

/** What a runner's result says of one drafted test. */
export interface Case {
  /** `crashed` is any failure but an assertion's. `unloaded` is a file that did not compile or import. */
  status: 'passed' | 'skipped' | 'asserted' | 'crashed' | 'unloaded';
  /** The failure's own message, without the source text that runners print around it. */
  message?: string;
  /** The assertion's line, where it can take no message and so no marker. */
  line?: number;
}

/** What a run left behind. */
export interface Results {
  /** The text of each result file. */
  reports: string[];
  stdout: string;
  stderr: string;
  /** Its path is from the repository root, as are those in the texts above. */
  draft: { path: string; content: string };
}

/** The folder in which a command would run. */
interface Package {
  /** Whether it, or a folder above it, has this file in the working tree. */
  reaches(file: string): boolean;
}

export interface Runner {
  /** The source files that it tests. */
  sources: RegExp;
  /** The files that make a folder a package, and what one says in a package that uses this runner. */
  manifests: string[];
  mention?: RegExp;
  /** It is offered for its language where no package names a runner. */
  needsNoManifest?: boolean;
  /** It runs in the topmost package, not the nearest. */
  atRoot?: boolean;
  /** The command that is offered. It may download nothing. */
  offer(where: Package): string;
  /** Finds the runner in a command line, or in a script of package.json. */
  program: RegExp;
  /** What asks for the structured result, given the command line or script that starts it. */
  flags(line: string): string;
  /** Where the flags go, if not at the end: right after `program`, or in this variable when a script starts it. */
  flagsVariable?: string;
  /** The file that `{report}` stands for in the flags. */
  report?: string;
  /** The folders of a package where it writes results unasked. */
  reportFolders?: string[];
  /** What names the test in a command with no placeholder, if not `{file}`. */
  target?: string;
  /** The words for `{file}`, where a path would be read as a pattern. */
  fileWords?(path: string, line: string): string[];
  /** A last change to a command line that has its flags. */
  adapt?(line: string, path: string): string;
  /** The draft's cases alone. Undefined when there is no structured result. */
  read(results: Results): Case[] | undefined | Promise<Case[] | undefined>;
  /** Its standard output, for a person to read. */
  readable?(results: Results): string;
}

/** Matches a program by any of its names, with or without a folder, a version or quotes. */
export function programNamed(names: string): RegExp {
  return new RegExp(`(?<![\\w.-])(?:${names})(?:\\.(?:[cm]?js|cmd|exe|bat)|@\\S+)?["']?(?=\\s|$)`);
}

export function isDraftFile(file: string, { path }: Results['draft']): boolean {
  return file.replaceAll('\\', '/') === path;
}

/** Whether the draft gives a test this title, for results that name no file. */
export function hasTitle({ content }: Results['draft'], title: string): boolean {
  const unescaped = content.replace(/\\(.)/g, '$1');
  return [...'\'"`'].some((quote) => unescaped.includes(quote + title + quote));
}

/** Whether the draft declares a function of this name. */
export function declares({ content }: Results['draft'], name: string): boolean {
  return [...content.matchAll(/\b(?:def|func|fn)\s+([\p{L}\w]+)/gu)].some(([, one]) => one === name);
}

export function parsed<T>(schema: ZodType<T>, json?: string): T | undefined {
  return schema.safeParse(jsonIn(json)).data;
}
