import { z } from 'zod';
import { sendEvent } from '../../domain/runs/sent-events.ts';
import { AcceptedEvent, EventRequest } from '../../schemas/runs/sent-events.ts';
import { IdempotencyHeaders, idempotencyKeyOf } from '../idempotency.ts';
import { route } from '../route.ts';

const headers = z.object({
  'Idempotency-Key': IdempotencyHeaders.shape['Idempotency-Key'].describe(
    'If you used it before for this name and key, nothing more is sent, and the answer is the same.',
  ),
});

export const sentEventRoutes = [
  route(
    {
      method: 'post',
      path: '/events',
      summary: 'Send an event to your runs that wait for it, or will',
      headers,
      body: EventRequest,
      status: 202,
      answer: AcceptedEvent,
    },
    ({ services, member, body, request }) => sendEvent(services, member, body, idempotencyKeyOf(request)),
  ),
];
