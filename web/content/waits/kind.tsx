import { CircleHelp, ShieldCheck, TriangleAlert } from 'lucide-react';
import type { WaitKind } from '../../../schemas/waits/description.ts';
import { Badge } from '../../ui/notice.tsx';

export const kindIcons = { shield: ShieldCheck, question: CircleHelp, warning: TriangleAlert };

export function KindBadge({ kind: { name, tone, icon } }: { kind: WaitKind }) {
  const Icon = kindIcons[icon];
  return (
    <Badge tone={tone}>
      <Icon aria-hidden /> {name}
    </Badge>
  );
}
