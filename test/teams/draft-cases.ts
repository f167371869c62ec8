import { expect, test } from '@jest/globals';
import { notePublishedNames } from '../../store/format-3/published-names.ts';
import type { Client } from '../support/client.ts';
import type { World } from '../support/world.ts';
import { inDatabase, signUp } from './people.ts';

export function draftCases(world: World): void {
  const definition = (name: string, access: string) => ({
    name,
    description: `About ${name}`,
    access,
    trigger: { type: 'form', fields: { note: { type: 'text', label: `For ${name}`, required: false } } },
    steps: [{ id: 'end', name: `End of ${name}`, kind: 'output', value: 'Done' }],
  });
  const listedBy = async (client: Client) => (await client.ok('GET', '/workflows')).items[0].name;

  test.each(['workspace', 'public'])(
    'others see nothing of the draft of a %s workflow until it is published',
    async (access) => {
      const author = await signUp(world.api.url);
      const [user, admin] = [await author.newMember(), await author.newMember('admin')];
      const key = await author.deploy(definition('Orders', access));
      await author.ok('PUT', `/workflows/${key}`, definition('Layoffs', access));

      const seen = [await user.ok('PUT', `/workflows/${key}/installation`, {})];
      const run = await user.run(key);
      const ofWorkflow = ['', '/versions', '/versions/1'].map((rest) => `/workflows/${key}${rest}`);
      for (const path of [...ofWorkflow, '/installations', '/mentions', `/runs/${run.id}/context`])
        seen.push(await user.ok('GET', path));
      expect(seen[1].name).toBe('Orders');
      expect(JSON.stringify([run, seen])).not.toContain('Layoffs');
      expect(await Promise.all([author, user, admin].map(listedBy))).toEqual(['Layoffs', 'Orders', 'Orders']);

      await author.ok('POST', `/workflows/${key}/publish`);
      expect(await listedBy(user)).toBe('Layoffs');
    },
  );

  test('a draft that was renamed before the upgrade gets its published name back', async () => {
    const author = await signUp(world.api.url);
    const key = await author.deploy(definition('Orders', 'workspace'));
    await author.ok('PUT', `/workflows/${key}`, definition('Layoffs', 'workspace'));
    const migrated = await inDatabase(world.instance, async (db) => {
      const filter = { workspace: author.workspace };
      await db.collection('workflows').updateOne(filter, { $unset: { 'published.name': '' } });
      await notePublishedNames(db);
      return db.collection('workflows').findOne(filter);
    });
    expect(migrated).toMatchObject({ name: 'Layoffs', published: { name: 'Orders', version: 1 } });
  });
}
