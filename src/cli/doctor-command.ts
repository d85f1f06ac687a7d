import { Option, type Command } from 'commander';
import { ReviewError } from '../base/errors';
import { diagnose, type Check } from '../review';
import { EXIT } from './exit-code';
import { hintsFor } from './hints';
import { modelsFor, providerOf } from './models';
import { commandWith, MODEL_FLAGS, requestOf, type Options } from './options';
import { asJson, interruption, print } from './terminal';

export function doctorCommand(): Command {
  return commandWith('review-deep doctor', [...MODEL_FLAGS, 'localStyle.url', 'localStyle.model'])
    .description('Checks git and the config, and asks each model one tiny question. It sends no code.')
    .addOption(new Option('--format <format>', 'What to print.').choices(['text', 'json']).default('text'));
}

export async function doctor(options: Options): Promise<number> {
  const provider = providerOf(options);
  const request = await requestOf(options);
  const host = { signal: interruption(), emit: () => undefined };
  const checks = await modelsFor(options, () => undefined).then(
    async (models): Promise<Check[]> => [
      ...(models.model ? [{ name: 'provider', state: 'ok', message: provider } as const] : []),
      ...(await diagnose(request, { ...host, ...models })),
    ],
    async (error: unknown) => {
      if (!(error instanceof ReviewError)) throw error;
      const message = [error.message, hintsFor(provider)[error.code]].join(' ').trim();
      return (await diagnose(request, host)).map((one) =>
        one.name === 'provider' ? { ...one, message } : one,
      );
    },
  );
  const works = checks.every(({ state }) => state !== 'problem');
  print(options.format === 'json' ? asJson({ works, checks }) : renderChecks(checks, works));
  return works ? EXIT.pass : EXIT.findings;
}

function renderChecks(checks: Check[], works: boolean): string {
  const rows = checks.map(({ state, name, message }) => `${state.padEnd(7)}  ${name.padEnd(8)}  ${message}`);
  return `${rows.join('\n')}\n\n${works ? 'Reviews will work.' : 'Mend each problem, then run this again.'}\n`;
}
