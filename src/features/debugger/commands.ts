import { group } from '../../command/define.ts';
import { accessibility } from '../a11y/commands.ts';

export const debugging = group({
  title: 'Debugging',
  commands: { ...accessibility },
});
