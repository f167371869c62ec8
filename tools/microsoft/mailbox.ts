import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { apiPath, type ApiRequest, type ApiResponse } from '../http/api.ts';
import { readAddresses, type Address } from '../mail/addresses.ts';
import { takeTurn } from '../turns.ts';
import type { Service, ServiceContext } from '../service.ts';
import { fold, GraphApi } from './api.ts';
import { fetchOwnAddress, microsoftConnect, targetOf } from './connect.ts';

export const MailboxAddress = z
  .string()
  .max(500)
  .transform((typed, context) => {
    const [first, second] = readAddresses(typed) ?? [];
    if (!first || second)
      context.addIssue(
        customIssue(
          phrase(
            'must be one address, such as invoices@example.com',
            'muss genau eine Adresse sein, etwa rechnungen@example.com',
          ),
        ),
      );
    return fold(first?.address ?? '');
  });

export const mailbox = MailboxAddress.optional().apply(
  withHint,
  phrase(
    "The address of a shared mailbox. By default the connection's own.",
    'Die Adresse eines freigegebenen Postfachs. Ohne Angabe das der Verbindung.',
  ),
);

/** Graph takes four requests at a time from an app to a mailbox. One is left for a write, which cannot wait its turn. */
const requestsAtOnce = 3;

/** Exchange's part of Graph, for the mail and the calendars of one mailbox. */
export class MailboxApi extends GraphApi {
  /** Every path begins with it. */
  readonly root: string;
  /** Another mailbox than their own, which a member opens with their own rights. */
  readonly shared: string | undefined;
  private readonly turns: { queue: string; timeoutMs: number };

  constructor(context: ServiceContext, asked: string | undefined) {
    // Without the first, an id changes when its mail or event is moved.
    super(context, { prefer: 'IdType="ImmutableId", outlook.body-content-type="text"' });
    const named = targetOf(context, 'mailbox');
    if (named && asked && asked !== named)
      throw new ToolFault(
        'refused',
        phrase(
          `this connection is for the mailbox ${named} only, and not for ${asked}`,
          `Diese Verbindung gilt nur für das Postfach ${named} und nicht für ${asked}`,
        ),
      );
    const address = named ?? asked;
    this.root = address ? apiPath`/users/${address}` : '/me';
    this.shared = named ? undefined : asked;
    this.turns = { queue: `graph ${address ?? context.account.accessToken}`, timeoutMs: context.timeoutMs };
  }

  override async request(request: ApiRequest): Promise<ApiResponse> {
    const { queue, timeoutMs } = this.turns;
    const endTurn = await takeTurn('mailbox', queue, { atOnce: requestsAtOnce, timeoutMs });
    const prefer = request.headers?.prefer;
    const headers = prefer ? { prefer: `IdType="ImmutableId", ${prefer}` } : request.headers;
    return super.request({ ...request, headers }).finally(endTurn);
  }
}

export const recipientsFor = (addresses: Address[] = []) =>
  addresses.map(({ name, address }) => ({ emailAddress: { address, name: name || undefined } }));

/** @param probe A path in the mailbox, by which new credentials are tried. */
export function mailboxConnect(scopes: string[], probe: string): Service['connect'] {
  return {
    ...microsoftConnect(scopes, {
      mailbox: MailboxAddress.apply(
        withHint,
        phrase(
          'The address of the one mailbox to use.',
          'Die Adresse des einen Postfachs, das benutzt wird.',
        ),
      ).apply(withLabel, phrase('Mailbox', 'Postfach')),
    }),
    async identify(context) {
      const named = targetOf(context, 'mailbox');
      // A member may have no mailbox of their own, and still use shared ones.
      if (!named) return fetchOwnAddress(context);
      const api = new MailboxApi(context, undefined);
      await api.request({ path: api.root + probe, query: { $select: 'id' } });
      return named;
    },
  };
}
