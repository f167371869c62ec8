import { z } from 'zod';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

const Template = z.string().trim().min(1).max(2000);

/** As `next`, it follows the header `Link: …; rel="next"`. */
export const byLink = 'link';

/** How a tool reads a list that comes in pages. Its templates see the `input`, `result` and `response` of one page. */
export const Pages = z.strictObject({
  items: Template.default('{{ result }}').describe('A template for the list in one answer.'),
  next: z
    .union([Template, z.record(z.string().min(1), z.union([Template, z.number()]))], {
      ...saying(
        phrase(
          `must be "${byLink}", a template for the next address, or inputs such as { cursor: '{{ result.next }}' }`,
          `muss „${byLink}“ sein, eine Vorlage für die nächste Adresse oder Eingaben wie { cursor: '{{ result.next }}' }`,
        ),
      ),
    })
    .describe(
      '`link`, a template for the address of the next page, or templates for the inputs that ask for it. Without a value, the list ends.',
    ),
  limit: z
    .int()
    .min(1)
    .max(limits.pagedList.items)
    .optional()
    .describe('The most items to give. If there are more, `complete` is false.'),
});
export type Pages = z.infer<typeof Pages>;
