import { chatCases } from './chat-cases.ts';
import { builderCases } from './builder-cases.ts';
import { describeCases } from './describe-cases.ts';
import { doubtCases } from './doubt-cases.ts';
import { formsCases } from './forms-cases.ts';
import { runsCases } from './runs-cases.ts';
import { journeyCases } from './journey-cases.ts';
import { settingsCases } from './settings-cases.ts';
import { shellCases } from './shell-cases.ts';
import { useStage } from './stage.ts';

// One instance and one browser for all, since each costs seconds to start.
const stage = useStage();

journeyCases(stage);
shellCases(stage);
settingsCases(stage);
runsCases(stage);
doubtCases(stage);
builderCases(stage);
describeCases(stage);
formsCases(stage);
chatCases(stage);
