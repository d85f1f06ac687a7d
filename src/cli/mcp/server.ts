import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import type { Command } from 'commander';
import { messageOf, ReviewError } from '../../base/errors';
import { inert } from '../../base/text';
import { Waiting } from '../../model/agent/exchange';
import type { ReviewEvent } from '../../review';
import { EXIT } from '../exit-code';
import { hintsFor } from '../hints';
import { commandWith, REVIEW_FLAGS, versionOf, type Options } from '../options';
import { nextStep } from '../tasks';
import { interruption, progress } from '../terminal';
import { INSTRUCTIONS, TOOLS, type Call } from './tools';

/** Some clients give up on a call that is silent for a minute. */
const HEARTBEAT_MS = 10_000;

/** The flags are the user's to set. An agent can only deepen the mode. */
export function mcpCommand(): Command {
  return commandWith('review-deep mcp', REVIEW_FLAGS).description(
    'Serves reviews to a coding agent, over MCP on standard input and output.',
  );
}

export async function serve(options: Options): Promise<number> {
  const [{ McpServer }, { serveStdio }] = await Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/server/stdio'),
  ]);
  const handle = serveStdio(
    () => {
      const server = new McpServer(
        { name: 'review-deep', version: versionOf() },
        { instructions: INSTRUCTIONS },
      );
      for (const [name, { run, ...description }] of Object.entries(TOOLS))
        server.registerTool(name, description, (input, context) =>
          answer(name, (call) => run(input, call).catch((error) => tasksOf(error, name)), options, context),
        );
      return server;
    },
    { onerror: (error) => progress.say(error.message) },
  );
  // Closing cancels the calls under way, and each cleans up after itself.
  interruption().addEventListener('abort', () => void handle.close());
  return EXIT.pass;
}

function tasksOf(error: unknown, tool: string): object {
  if (!(error instanceof Waiting)) throw error;
  return {
    tasks: error.tasks,
    next: nextStep(error.tasks, `call \`${tool}\` again with the same arguments`),
  };
}

async function answer(
  tool: string,
  run: (call: Call) => Promise<object>,
  options: Options,
  { mcpReq: { signal, notify, _meta } }: ServerContext,
): Promise<CallToolResult> {
  let step = 0;
  let latest = 'reading the change';
  const report = (message = latest): void => {
    const progressToken = _meta?.progressToken;
    const params = { progress: ++step, message: (latest = message) };
    if (progressToken !== undefined && !signal.aborted)
      notify({ method: 'notifications/progress', params: { ...params, progressToken } }).catch(
        () => undefined,
      );
  };
  const heartbeat = setInterval(report, HEARTBEAT_MS);
  const warnings: string[] = [];
  const emit = (event: ReviewEvent): void => {
    if (event.type === 'warning') warnings.push(event.message);
    const message = describe(event);
    if (message) report(message);
  };
  try {
    const result = { ...(await run({ options, signal, emit })), ...(warnings.length > 0 && { warnings }) };
    return { content: [{ type: 'text', text: inert(JSON.stringify(result)) }], structuredContent: result };
  } catch (error) {
    const hint = error instanceof ReviewError && hintsFor(options.provider)[error.code];
    const text = [tool === 'review' && 'Nothing was reviewed, so this is not a pass.', messageOf(error), hint]
      .filter(Boolean)
      .join(' ');
    return { content: [{ type: 'text', text: inert(text) }], isError: true };
  } finally {
    clearInterval(heartbeat);
  }
}

function describe(event: ReviewEvent): string | undefined {
  if (event.type === 'started') return `reviewing ${event.label}`;
  if (event.type === 'lens') return `${event.lensId} ${event.state.toLowerCase()}`;
  if (event.type === 'verifying') return `verified ${event.done} of ${event.total}`;
  return event.type === 'waiting' || event.type === 'warning' ? event.message : undefined;
}
