import '../base/zod';
import * as z from 'zod';

/** What a review has seen: a commit, and the files that differ from it. Each is `<mode> <blob id>`, or null if deleted. */
export const reviewedContentSchema = z.object({
  commit: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .nullable(),
  files: z.record(
    z.string(),
    z
      .string()
      .regex(/^\d{6} [0-9a-f]{40,64}$/)
      .nullable(),
  ),
});
export type ReviewedContent = z.infer<typeof reviewedContentSchema>;
