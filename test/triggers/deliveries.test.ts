import { shareWorld } from '../support/world.ts';
import { formCases } from './form-cases.ts';
import { webhookCases } from './webhook-cases.ts';

shareWorld(
  {
    forms: formCases,
    webhooks: webhookCases,
  },
  { STELLWERK_PROXIES: '1', STELLWERK_LOG_LEVEL: 'debug' },
);
