import '../base/zod';
import * as z from 'zod';
import { reviewError } from '../base/errors';
import { firstIssue } from '../base/jsonc';
import { isForeign } from '../change/scope';
import { budgetsSchema, teamConfigSchema } from '../context/config';
import { REVIEWERS } from '../runtime/lane/options';
import type { ReviewRequest } from './request';

const settingsSchema = teamConfigSchema
  .pick({ mode: true, exclude: true, nitThreshold: true })
  .loose()
  .extend({
    budgets: budgetsSchema.partial().optional(),
    modelOverrides: z.record(z.string(), z.string()).optional(),
    retryDelaySeconds: z.number().min(0).max(3600).optional(),
    planStep: z.string().optional(),
    reviewers: z.enum(REVIEWERS).optional(),
    runtime: z
      .object({
        url: z.string(),
        startCommand: z.string(),
        force: z.boolean(),
        browserPath: z.string(),
        exerciseScript: z.string(),
        startTimeoutSeconds: z.number().positive(),
        probeTimeoutSeconds: z.number().positive(),
      })
      .partial()
      .optional(),
  });

/** Settings are typed by hand, so their values may be of any shape. */
export function checkRequest(request: ReviewRequest): void {
  const { error } = settingsSchema.safeParse(request);
  if (error)
    throw reviewError(
      'bad_file',
      'Review Deep settings',
      firstIssue(error).cause,
      'Correct the setting, or reset it.',
    );
  if ((request.reviewers ?? 'code') !== 'code') checkRuntime(request);
}

function checkRuntime({ scope, runtime }: ReviewRequest): void {
  if (isForeign(scope)) throw reviewError('foreign_change', 'run');
  if (!runtime?.url || !runtime.startCommand?.trim()) throw reviewError('no_app');
  if (!/^https?:\/\//i.test(runtime.url) || !URL.canParse(runtime.url))
    throw reviewError(
      'bad_option',
      "The app's URL",
      runtime.url,
      'an http or https URL, such as http://localhost:3000',
    );
}
