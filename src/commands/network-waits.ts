import { group } from './define.ts';

export const networkWaits = group({ title: 'Wait', commands: {} });
