import {
  BookOpen,
  Bot,
  History,
  Inbox,
  LayoutGrid,
  MessageSquare,
  Plug,
  Settings,
  Table2,
  UserRound,
  Workflow,
  type LucideIcon,
} from 'lucide-react';
import { lazy, type ComponentType } from 'react';
import type { Session } from '../api/session.ts';
import { t } from '../ui/language.ts';

/** An entry of the menu. Its screens route all that lies under its path, and load when first shown. */
export interface Area {
  path: string;
  title: string;
  icon: LucideIcon;
  Screens: ComponentType;
  needs?: keyof Pick<Session, 'isBuilder'>;
  /** At the foot of the menu. */
  isSetting?: boolean;
}

const areas: Area[] = [
  {
    path: '/inbox',
    title: t('Inbox', 'Eingang'),
    icon: Inbox,
    Screens: lazy(() => import('../features/inbox/screens.tsx')),
  },
  {
    path: '/chat',
    title: 'Chat',
    icon: MessageSquare,
    Screens: lazy(() => import('../features/chat/screens.tsx')),
  },
  {
    path: '/workflows',
    title: 'Workflows',
    icon: Workflow,
    Screens: lazy(() => import('../features/workflows/screens.tsx')),
  },
  {
    path: '/examples',
    title: t('Examples', 'Beispiele'),
    icon: LayoutGrid,
    needs: 'isBuilder',
    Screens: lazy(() => import('../features/examples/screens.tsx')),
  },
  {
    path: '/runs',
    title: t('Runs', 'Läufe'),
    icon: History,
    Screens: lazy(() => import('../features/runs/screens.tsx')),
  },
  {
    path: '/agents',
    title: t('Agents', 'Agenten'),
    icon: Bot,
    Screens: lazy(() => import('../features/agents/screens.tsx')),
  },
  {
    path: '/knowledge',
    title: t('Knowledge', 'Wissen'),
    icon: BookOpen,
    needs: 'isBuilder',
    Screens: lazy(() => import('../features/knowledge/screens.tsx')),
  },
  {
    path: '/tables',
    title: t('Tables', 'Tabellen'),
    icon: Table2,
    Screens: lazy(() => import('../features/tables/screens.tsx')),
  },
  {
    path: '/tools',
    title: t('Tools', 'Werkzeuge'),
    icon: Plug,
    Screens: lazy(() => import('../features/tools/screens.tsx')),
  },
  {
    path: '/workspace',
    title: t('Workspace', 'Arbeitsbereich'),
    icon: Settings,
    isSetting: true,
    Screens: lazy(() => import('../features/workspace/screens.tsx')),
  },
  {
    path: '/account',
    title: t('Account', 'Konto'),
    icon: UserRound,
    isSetting: true,
    Screens: lazy(() => import('../features/account/screens.tsx')),
  },
];

export const areasFor = (session: Session): Area[] => areas.filter(({ needs }) => !needs || session[needs]);
