import { z } from 'zod';

const Id = z.string().min(1).max(1000);

/** What Stellwerk reads of all that Teams sends. */
export const Activity = z.object({
  type: z.string(),
  id: Id.optional(),
  name: z.string().nullish(),
  channelId: z.string(),
  serviceUrl: z.url({ protocol: /^https?$/ }),
  from: z.object({ aadObjectId: Id.nullish(), name: z.string().max(1000).nullish() }),
  conversation: z.object({ id: Id, conversationType: z.string().nullish(), tenantId: z.string().nullish() }),
  channelData: z.object({ tenant: z.object({ id: z.string() }).nullish() }).nullish(),
  text: z.string().nullish(),
  /** The language of the sender's Teams. */
  locale: z.string().nullish(),
  attachments: z.array(z.object({ contentType: z.string() })).nullish(),
  value: z.unknown().optional(),
});
export type Activity = z.infer<typeof Activity>;

/** The `value` of a button's press. Its data has the card's id, and what each input holds. */
export const Press = z.object({
  action: z.object({
    /** `approve`, `reject` or `cancel` on one of Stellwerk's own cards, and else the name of an action of the wait. */
    verb: Id,
    data: z.object({ card: Id }).catchall(z.union([z.string(), z.number(), z.boolean(), z.null()])),
  }),
});
export type Press = z.infer<typeof Press>['action'];

/** Where a chat of Teams is written to. */
export interface ChatAddress {
  serviceUrl: string;
  chat: string;
}
