import { useWorld } from '../support/world.ts';
import { clientCases } from './client-cases.ts';
import { mcpCases } from './mcp-cases.ts';
import { proposalCases } from './proposal-cases.ts';

const recipient = { type: 'object', properties: { to: { type: 'string' }, text: { type: 'string' } } };

// One instance for all, since each costs seconds to start.
const world = useWorld(
  {
    order: { method: 'POST', path: '/orders', description: 'Places an order' },
    send: { method: 'POST', path: '/sent', input: recipient, destinations: ['to'] },
  },
  { STELLWERK_OPEN_SIGN_UP: 'true', STELLWERK_MODEL_PRICE: '1000/2000' },
);

mcpCases(world);
proposalCases(world);
clientCases(world);
