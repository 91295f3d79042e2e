import { Console } from '../devtools/console/console.ts';
import { group } from './define.ts';

export const consoleGroup = group({ title: 'Console', features: [Console], commands: {} });
