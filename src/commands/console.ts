import { Console } from '../devtools/console/console.ts';
import { ErrorReports } from '../devtools/console/report.ts';
import { group } from './define.ts';

export const consoleGroup = group({ title: 'Console', features: [Console, ErrorReports], commands: {} });
