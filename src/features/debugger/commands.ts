import { group } from '../../command/define.ts';
import { components } from '../components/commands.ts';
import { accessibility } from '../a11y/commands.ts';
import { memory } from '../memory/commands.ts';
import { debugCommands } from './debug-commands.ts';

export const debugging = group({
  title: 'Debugging',
  commands: { ...components, ...debugCommands, ...memory, ...accessibility },
});
