import { group } from './define.ts';

export const transfers = group({ title: 'Act', commands: {} });
