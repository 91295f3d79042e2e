import { group } from './define.ts';

export const ways = group({ title: 'Other ways in', commands: {} });
