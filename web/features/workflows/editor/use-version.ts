import { toYaml } from '../../../../compiler/yaml/rewrite.ts';
import { Version } from '../../../../schemas/definitions/publishing.ts';
import { path } from '../../../api/client.ts';
import { useGet } from '../../../api/queries.ts';

/** Before the first version there is an empty text. All are written alike, so that only real changes differ. */
export function useVersion(workflow: string, version: number) {
  const { data, error, refetch } = useGet(path`/workflows/${workflow}/versions/${version}`, Version, {
    enabled: version > 0,
  });
  const definition = data?.definition;
  return { error, refetch, definition, data: version === 0 ? '' : data && toYaml(definition ?? null) };
}
