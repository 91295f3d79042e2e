import { group } from './define.ts';

export const signins = group({ title: 'Sign-ins', commands: {} });
