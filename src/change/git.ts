import { simpleGit } from 'simple-git';
import { messageOf, reviewError } from '../base/errors';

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
}

/** Inherited variables that would point git at another repository, start a program, or carry the API key. */
const NOT_INHERITED =
  /^(GIT_(?!EXEC_PATH$|CEILING_DIRECTORIES$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)|ANTHROPIC_)/i;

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

  async bytes(args: string[], { input, allowExit = [] }: Call = {}): Promise<Buffer> {
    const { gitPath = 'git', signal } = this.options;
    // simple-git would leave standard input open, and git would wait for ever.
    if (input?.length === 0) return Buffer.alloc(0);
    signal?.throwIfAborted();

    const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
    const fixed = {
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      GIT_LITERAL_PATHSPECS: '1',
    };
    const env = { ...Object.fromEntries(inherited), ...fixed, ...this.options.env };
    const config = { 'core.fsmonitor': 'false', ...this.options.config };
    let output = Buffer.alloc(0);
    try {
      await simpleGit({
        baseDir: this.folder,
        binary: gitPath,
        abort: signal,
        config: Object.entries(config).map(([key, value]) => `${key}=${value}`),
        allowConfig: Object.keys(config),
        allowEnvironment: Object.keys(env),
        unsafe: { allowUnsafeCustomBinary: true },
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
        .raw(args);
    } catch (error) {
      signal?.throwIfAborted();
      const detail = messageOf(error).replace(/^Error: /, '');
      throw /spawn .* ENOENT/.test(detail)
        ? reviewError('no_git')
        : reviewError('git_failed', args[0] ?? '', detail);
    }
    signal?.throwIfAborted();
    return output;
  }
}
