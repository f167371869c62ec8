import { useState } from 'react';
import { Model, type Provider } from '../../../schemas/models/providers.ts';
import { send } from '../../api/client.ts';
import { fetchAll } from '../../api/queries.ts';
import { CheckDialog } from './provider-check.tsx';
import { ProviderDialog } from './provider-dialog.tsx';

/** Adds a provider and checks its first model, with a way back to correct a wrong key or name. */
export function AddModel({ onClose }: { onClose: () => void }) {
  const [{ saved, model }, setState] = useState<{ saved?: Provider; model?: Model }>({});
  async function goOn(provider: Provider) {
    // If what follows fails, the next try must change this provider, and not add it again.
    setState({ saved: provider });
    const models = await fetchAll('/models', Model);
    const added = models.find(({ id }) => id === `${provider.key}/${provider.models[0]?.name}`);
    if (added?.isAllowed && !models.some(({ isDefault }) => isDefault))
      await send('PUT', '/workspace', { body: { defaultModel: added.id } });
    setState({ saved: provider, model: added });
  }
  return model ? (
    <CheckDialog startsAtOnce model={model} onChange={() => setState({ saved })} onClose={onClose} />
  ) : (
    <ProviderDialog saved={saved} check={goOn} onClose={onClose} />
  );
}
