import { group } from './define.ts';

export const gestures = group({ title: 'Act', commands: {} });
