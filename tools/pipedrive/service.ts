import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import type { Service } from '../service.ts';
import { Id, identify } from './api.ts';
import { dealEvent } from './deal-event.ts';
import { DealFields, DealStatus, OrganizationFields, PersonFields } from './fields.ts';
import { addNote, createActivity } from './notes.ts';
import { createTool, findTool, getTool, updateTool, type Kind } from './records.ts';

const people: Kind = {
  noun: phrase('a person', 'eine Person'),
  collection: 'persons',
  fields: PersonFields,
  searched: ['name', 'email', 'phone', 'notes', 'custom_fields'],
  filters: { organization_id: Id.optional() },
};
const organizations: Kind = {
  noun: phrase('an organisation', 'eine Organisation'),
  collection: 'organizations',
  fields: OrganizationFields,
  searched: ['name', 'address', 'notes', 'custom_fields'],
};
const deals: Kind = {
  noun: phrase('a deal', 'einen Deal'),
  collection: 'deals',
  fields: DealFields,
  searched: ['title', 'notes', 'custom_fields'],
  filters: { person_id: Id.optional(), organization_id: Id.optional(), status: DealStatus.optional() },
};

const apiToken = z
  .string()
  .trim()
  .regex(
    /^[\x21-\x7e]{8,200}$/,
    saying(
      phrase(
        'must be the token from Personal preferences, API',
        'muss das Token aus den persönlichen Einstellungen unter API sein',
      ),
    ),
  )
  .apply(
    withHint,
    phrase('From Personal preferences, API.', 'Aus den persönlichen Einstellungen, unter API.'),
  )
  .apply(withLabel, phrase('Api token', 'API-Token'));

export const pipedrive: Service = {
  key: 'pipedrive',
  name: phrase('Pipedrive', 'Pipedrive'),
  // It keeps a company's data in the EU or elsewhere, by where that signed up.
  hosting: 'connection',
  baseUrl: 'https://api.pipedrive.com',
  connect: {
    key: { fields: z.strictObject({ apiToken }), secret: ['apiToken'] },
    oauth: {
      app: 'pipedrive',
      authorizationUrl: 'https://oauth.pipedrive.com/oauth/authorize',
      tokenUrl: 'https://oauth.pipedrive.com/oauth/token',
      // They are set in the app, and not asked for.
      scopes: [],
      clientAuth: 'basic',
    },
    identify,
  },
  tools: {
    find_people: findTool(people),
    get_person: getTool(people),
    create_person: createTool(people),
    update_person: updateTool(people),
    find_organizations: findTool(organizations),
    get_organization: getTool(organizations),
    create_organization: createTool(organizations),
    update_organization: updateTool(organizations),
    find_deals: findTool(deals),
    get_deal: getTool(deals),
    create_deal: createTool(deals),
    update_deal: updateTool(deals),
    add_note: addNote,
    create_activity: createActivity,
  },
  events: { deal_changed: dealEvent },
};
