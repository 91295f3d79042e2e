import { group } from '../../command/define.ts';
import { extracting } from '../extract/commands.ts';
import { finding } from '../reading/find-commands.ts';
import { overview } from './page-commands.ts';
import { reading } from '../reading/commands.ts';
import { styling } from '../styles/commands.ts';

export const look = group({
  title: 'Look',
  commands: { ...reading, ...extracting, ...finding, ...styling, ...overview },
});
