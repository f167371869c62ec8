import { Member } from '../../schemas/workspaces/members.ts';
import { useAll } from '../api/queries.ts';
import { useSession } from '../api/session.ts';
import { Select } from '../ui/fields.tsx';
import { t } from '../ui/language.ts';
import { Failed } from '../ui/states.tsx';

interface MemberSelectProps {
  label: string;
  offersSelf?: boolean;
  /** A member's id, or empty. */
  value: string;
  onChange: (id: string) => void;
}

/** Chooses one of the people in the workspace. */
export function MemberSelect({ offersSelf = false, ...props }: MemberSelectProps) {
  const { me } = useSession();
  const { data, error } = useAll('/members', Member);
  const people = (data ?? []).flatMap(({ id, name, email, disabled, absence }) => {
    if (email === undefined || disabled || (id === me.id && !offersSelf)) return [];
    return [[id, `${name} (${email})${absence ? ` · ${t('absent', 'abwesend')}` : ''}`] as const];
  });
  const prompt = data ? t('Choose…', 'Auswählen …') : t('Loading…', 'Wird geladen …');
  return (
    <>
      <Select required {...props} options={[['', prompt], ...people]} />
      <Failed error={error} />
    </>
  );
}
