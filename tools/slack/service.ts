import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import type { Service } from '../service.ts';
import { method, slackApi, SlackKey } from './api.ts';
import { channels } from './channels.ts';
import { post, read, reply } from './messages.ts';

const Identity = z.object({ user: z.string(), team: z.string(), team_id: z.string() });

export const slack: Service = {
  key: 'slack',
  name: phrase('Slack', 'Slack'),
  hosting: 'worldwide',
  baseUrl: 'https://slack.com/api',
  connect: {
    key: { fields: SlackKey, secret: ['token'] },
    async identify(context) {
      const { user, team, team_id } = await slackApi(context).fetch(Identity, method('auth.test'));
      return `${user} at ${team} (${team_id})`;
    },
  },
  tools: { channels, read, post, reply },
};
