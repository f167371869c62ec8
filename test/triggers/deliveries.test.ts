import { shareWorld } from '../support/world.ts';
import { formCases } from './form-cases.ts';
import { signatureCases } from './signature-cases.ts';
import { webhookCases } from './webhook-cases.ts';

shareWorld(
  {
    forms: formCases,
    webhooks: webhookCases,
    signatures: signatureCases,
  },
  { STELLWERK_PROXIES: '1', STELLWERK_LOG_LEVEL: 'debug' },
);
