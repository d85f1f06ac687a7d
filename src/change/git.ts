import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { simpleGit } from 'simple-git';
import { isCredential } from '../base/credentials';
import { messageOf, reviewError, ReviewError } from '../base/errors';

export interface GitOptions {
  gitPath?: string;
  signal?: AbortSignal;
  env?: Record<string, string>;
  config?: Record<string, string>;
}

interface Call {
  input?: string | Buffer;
  /** Exit codes that are answers, such as 1 for "no match". */
  allowExit?: number[];
  timeoutMs?: number;
}

const TIMEOUT_MS = 5 * 60_000;

/** Git's other variables would point it at another repository or change its output. */
const INHERITED_BY_GIT =
  /^GIT_(EXEC_PATH|CEILING_DIRECTORIES|DISCOVERY_ACROSS_FILESYSTEM|CONFIG_\w+|SSH\w*|SSL_\w+|ALLOW_PROTOCOL|NO_LAZY_FETCH)$/i;

const DISK_FULL = /No space left on device|Disk quota exceeded|Out of diskspace|unable to write new.index/i;

/** The one place that runs git. */
export class Git {
  constructor(
    readonly folder: string,
    private readonly options: GitOptions = {},
  ) {}

  get signal(): AbortSignal | undefined {
    return this.options.signal;
  }

  with({ env, config }: Pick<GitOptions, 'env' | 'config'>): Git {
    const { options } = this;
    return new Git(this.folder, {
      ...options,
      env: { ...options.env, ...env },
      config: { ...options.config, ...config },
    });
  }

  async text(args: string[], call?: Call): Promise<string> {
    return (await this.bytes(args, call)).toString().replace(/\r?\n$/, '');
  }

  /** The fields of NUL-separated output. */
  async fields(args: string[], call?: Call): Promise<string[]> {
    return (await this.bytes(args, call)).toString().split('\0').slice(0, -1);
  }

  async bytes(args: string[], call: Call = {}): Promise<Buffer> {
    const { signal } = this.options;
    const { input, timeoutMs = TIMEOUT_MS } = call;
    const [command = ''] = args;
    // simple-git would leave standard input open, and git would wait for ever.
    if (input?.length === 0) return Buffer.alloc(0);
    signal?.throwIfAborted();

    const stop = new AbortController();
    const cancel = (): void => stop.abort(signal?.reason);
    const timer = setTimeout(() => stop.abort(reviewError('git_hung', command, timeoutMs / 1000)), timeoutMs);
    signal?.addEventListener('abort', cancel);
    try {
      const output = await this.run(args, call, stop.signal);
      stop.signal.throwIfAborted();
      return output;
    } catch (error) {
      stop.signal.throwIfAborted();
      const detail = messageOf(error).replace(/^Error: /, '');
      if (/spawn .* ENOENT/.test(detail)) throw reviewError('no_git');
      // A review has git write to its temporary folder alone.
      if (DISK_FULL.test(detail)) throw reviewError('temporary_folder', tmpdir(), 'is full');
      throw reviewError('git_failed', command, detail);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    }
  }

  private async run(args: string[], { input, allowExit = [] }: Call, stop: AbortSignal): Promise<Buffer> {
    const inherited = Object.entries(process.env).filter(
      ([name]) => (!/^GIT_/i.test(name) || INHERITED_BY_GIT.test(name)) && !isCredential(name),
    );
    const fixed = {
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      GIT_LITERAL_PATHSPECS: '1',
    };
    const env = { ...Object.fromEntries(inherited), ...fixed, ...this.options.env };
    const config = { 'core.fsmonitor': 'false', ...this.options.config };
    let output = Buffer.alloc(0);
    await simpleGit({
      baseDir: this.folder,
      binary: this.options.gitPath ?? 'git',
      abort: stop,
      config: Object.entries(config).map(([key, value]) => `${key}=${value}`),
      // Settings in the environment are the user's own, like those in their config file.
      allowConfig: ['*'],
      allowEnvironment: Object.keys(env),
      unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
      completion: { onClose: true, onExit: false },
      input: () => input,
      errors: (_, { exitCode, stdOut, stdErr }) => {
        // Taken here because raw() decodes as UTF-8, which blobs need not be.
        output = Buffer.concat(stdOut.splice(0));
        if (exitCode === 0 || allowExit.includes(exitCode)) return undefined;
        return new Error(Buffer.concat(stdErr).toString().trim() || `exit code ${exitCode}`);
      },
    })
      .env(env)
      // A filter or a transport that git started may outlive it, and hold its output open.
      .outputHandler((_, stdout, stderr) =>
        stop.addEventListener('abort', () => [stdout, stderr].forEach((one) => (one as Readable).destroy())),
      )
      .raw(args);
    return output;
  }
}

/** For `catch`, where git's refusal is an answer. A hang, a full disk or a cancel is not. */
export function ifRefused(error: unknown): undefined {
  if (!(error instanceof ReviewError) || error.code !== 'git_failed') throw error;
}
