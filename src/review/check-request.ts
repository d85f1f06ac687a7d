import '../base/zod';
import * as z from 'zod';
import { reviewError } from '../base/errors';
import { firstIssue } from '../base/jsonc';
import { budgetsSchema, teamConfigSchema } from '../context/config';
import type { ReviewRequest } from './request';

const settingsSchema = teamConfigSchema
  .pick({ mode: true, exclude: true, nitThreshold: true })
  .loose()
  .extend({
    budgets: budgetsSchema.partial().optional(),
    modelOverrides: z.record(z.string(), z.string()).optional(),
    retryDelaySeconds: z.number().min(0).max(3600).optional(),
    planStep: z.string().optional(),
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
}
