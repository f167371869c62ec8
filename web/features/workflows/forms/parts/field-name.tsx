import { createContext, use, type ComponentProps } from 'react';
import { renameField, renameItemField } from '../../../../../compiler/renaming/rename.ts';
import { Name, type InputProps } from './inputs.tsx';
import { useNotes } from './problems.tsx';
import type { Spot } from './spot.ts';

/** The whole definition, for a change that reaches beyond its input. */
export const WholeWorkflow = createContext<Spot | undefined>(undefined);

/** Renames a field in all that uses it. `place` is where it is filled. */
function useRenaming(place: Spot, name: string) {
  const workflow = use(WholeWorkflow);
  return (to: string) => workflow?.set(renameField(workflow.object, name, to, place.path));
}

type KeyNameProps = Omit<ComponentProps<typeof Name>, 'taken' | 'onRename'> & {
  object: Spot;
  /** What the keys are, if other places of the workflow use them. */
  names?: 'fields' | 'itemFields';
};

/** The name of one key of an object. */
export function KeyName({ object, names, ...props }: KeyNameProps) {
  const { name } = props;
  const workflow = use(WholeWorkflow);
  const renameEverywhere = useRenaming(object.at(name), name);
  function rename(to: string) {
    if (names === 'fields') renameEverywhere(to);
    else if (names === 'itemFields')
      workflow?.set(renameItemField(workflow.object, name, to, object.path.slice(0, -1)));
    else object.rename(name, to);
  }
  return <Name {...props} taken={Object.keys(object.object)} onRename={rename} />;
}

/** The name of the field that gets a step's result. */
export function ResultField({ spot, label }: InputProps) {
  const renameEverywhere = useRenaming(spot, spot.text);
  return (
    <Name
      mayBeEmpty
      label={label}
      {...useNotes(spot)}
      name={spot.text}
      taken={[]}
      onRename={(to) => (to && spot.text ? renameEverywhere(to) : spot.set(to || undefined))}
    />
  );
}
