import { useWorld, type World } from '../support/world.ts';

const recipient = { type: 'object', properties: { to: { type: 'string' }, text: { type: 'string' } } };

const tools = {
  find: { method: 'GET', path: '/found', readOnly: true },
  order: { method: 'POST', path: '/orders', destinations: [] },
  send: { method: 'POST', path: '/sent', input: recipient, destinations: ['to'] },
};

/** A world whose chat can read, write, send to a recipient and search the web. */
export function useChatWorld(): World {
  return useWorld(tools, ({ url }) => ({
    STELLWERK_OPEN_SIGN_UP: 'true',
    TAVILY_API_KEY: 'tvly-of-the-operator',
    STELLWERK_TAVILY_URL: url,
  }));
}
