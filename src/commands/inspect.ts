import { group } from './define.ts';
import { finding } from './inspect/finding.ts';
import { overview } from './inspect/overview.ts';
import { reading } from './inspect/reading.ts';
import { styling } from './inspect/styling.ts';

export const inspect = group({ title: 'Look', commands: { ...reading, ...finding, ...styling, ...overview } });
