import { group } from '../../command/define.ts';
import { components } from '../components/commands.ts';
import { accessibility } from '../a11y/commands.ts';

export const debugging = group({
  title: 'Debugging',
  commands: { ...components, ...accessibility },
});
