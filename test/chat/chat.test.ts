import { useWorld } from '../support/world.ts';
import { addressCases } from './address-cases.ts';
import { agentCases } from './agent-cases.ts';
import { autoModeCases } from './auto-mode-cases.ts';
import { cardCases } from './card-cases.ts';
import { conversationCases } from './conversation-cases.ts';
import { deletionCases } from './deletion-cases.ts';
import { terminalCases } from './terminal-cases.ts';

const recipient = { type: 'object', properties: { to: { type: 'string' }, text: { type: 'string' } } };

// One instance for all, since each costs seconds to start.
const world = useWorld(
  {
    find: { method: 'GET', path: '/found', readOnly: true },
    order: { method: 'POST', path: '/orders', destinations: [] },
    send: { method: 'POST', path: '/sent', input: recipient, destinations: ['to'] },
  },
  ({ url }) => ({
    STELLWERK_OPEN_SIGN_UP: 'true',
    TAVILY_API_KEY: 'tvly-of-the-operator',
    STELLWERK_TAVILY_URL: url,
  }),
);

conversationCases(world);
cardCases(world);
agentCases(world);
autoModeCases(world);
addressCases(world);
deletionCases(world);
terminalCases(world);
